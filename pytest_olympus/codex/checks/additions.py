"""Judges what only the installer writes. The source does not show it, so it has no check of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from pytest_olympus.codex.checks import limits, loading, parts, profiles, routes, rules
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.reader import subjects
from pytest_olympus.findings import Finding
from pytest_olympus.runtimes.checks import all_of

_JUDGES: dict[subjects.Subjects, Callable[..., Iterable[Finding]]] = {
    subjects.root: lambda context: routes.prove_root(context)[1],
    subjects.roster: lambda context: loading.judge_roles(context, loading.listed_roles(context.runtime)),
    subjects.catalogue: loading.judge_catalogue,
    subjects.instructions: parts.judge_instructions,
    subjects.hooks: parts.judge_hooks,
    subjects.rules: rules.judge_rules,
    subjects.cap: limits.judge_cap,
    subjects.depth: limits.judge_depth,
    subjects.sandbox: limits.judge_root_sandbox,
    subjects.roles: lambda context, name: routes.prove_role(context, name)[1],
    subjects.role_settings: routes.judge_settings,
    subjects.role_sandboxes: limits.judge_role_sandbox,
    subjects.profiles: profiles.judge_profile,
}


def judge_additions(context: CodexContext) -> Iterator[Finding]:
    return all_of(_proofs(context))


def _proofs(context: CodexContext) -> Iterator[Iterator[Finding]]:
    def proof(judge: Callable[..., Iterable[Finding]], names: tuple[str, ...]) -> Iterator[Finding]:
        yield from judge(context, *names)

    judges = _JUDGES | {
        subjects.mcp_servers(context.service.external): parts.judge_mcp_server,
        subjects.plugins(context.service.external): parts.judge_plugin,
    }
    for select, judge in judges.items():
        checked = set(select(context.declared))
        yield from (proof(judge, names) for names in select(context.installed) if names not in checked)
