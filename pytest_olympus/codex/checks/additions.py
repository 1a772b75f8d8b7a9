"""Judges what only the installer writes. The source does not show it, so it has no check of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from pytest_olympus.codex.checks import limits, loading, parts, profiles, routes, rules
from pytest_olympus.codex.checks.trial import Trial
from pytest_olympus.codex.reader import subjects
from pytest_olympus.findings import Finding
from pytest_olympus.runtimes.proving import all_of

_JUDGES: dict[subjects.Subjects, Callable[..., Iterable[Finding]]] = {
    subjects.root: lambda trial: routes.prove_root(trial)[1],
    subjects.roster: lambda trial: loading.judge_roles(trial, loading.listed_roles(trial.runtime)),
    subjects.catalogue: loading.judge_catalogue,
    subjects.instructions: parts.judge_instructions,
    subjects.hooks: parts.judge_hooks,
    subjects.rules: rules.judge_rules,
    subjects.cap: limits.judge_cap,
    subjects.depth: limits.judge_depth,
    subjects.sandbox: limits.judge_root_sandbox,
    subjects.roles: lambda trial, name: routes.prove_role(trial, name)[1],
    subjects.role_settings: routes.judge_settings,
    subjects.role_sandboxes: limits.judge_role_sandbox,
    subjects.profiles: profiles.judge_profile,
}


def judge_additions(trial: Trial) -> Iterator[Finding]:
    return all_of(_proofs(trial))


def _proofs(trial: Trial) -> Iterator[Iterator[Finding]]:
    def proof(judge: Callable[..., Iterable[Finding]], names: tuple[str, ...]) -> Iterator[Finding]:
        yield from judge(trial, *names)

    judges = _JUDGES | {
        subjects.mcp_servers(trial.service.external): parts.judge_mcp_server,
        subjects.plugins(trial.service.external): parts.judge_plugin,
    }
    for select, judge in judges.items():
        checked = set(select(trial.declared))
        yield from (proof(judge, names) for names in select(trial.installed) if names not in checked)
