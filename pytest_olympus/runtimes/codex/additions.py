"""Judges what only the installer writes. The source does not show it, so it has no check of its own."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.findings import Finding
from pytest_olympus.pack.codex.limits import SANDBOX_KEYS, SESSION_KEYS, caps, depths, roles_with
from pytest_olympus.runtimes.codex import limits, loading, parts, routes
from pytest_olympus.runtimes.codex.trial import Trial


def judge_additions(trial: Trial) -> Iterator[Finding]:
    source, installed = trial.declared, trial.installed
    if installed.config.documents and not source.config.documents:
        yield from routes.prove_root(trial)[1]
    if not source.roles:
        yield from loading.judge_roles(trial, loading.listed_roles(trial.runtime))
    if not source.declared:
        yield from loading.judge_catalogue(trial)
    if not source.instructions:
        yield from parts.judge_instructions(trial)
    if not source.hooks:
        yield from parts.judge_hooks(trial)
    if not caps(source.config):
        yield from limits.judge_cap(trial)
    if not depths(source.config):
        yield from limits.judge_depth(trial)
    for name in sorted(installed.roles.keys() - source.roles.keys()):
        yield from routes.prove_role(trial, name)[1]
    # These can be NOT RUN, so they come last.
    for name in sorted({*roles_with(installed, SESSION_KEYS)} - {*roles_with(source, SESSION_KEYS)}):
        yield from routes.judge_settings(trial, name)
    for name in sorted({*roles_with(installed, SANDBOX_KEYS)} - {*roles_with(source, SANDBOX_KEYS)}):
        yield from limits.judge_role_sandbox(trial, name)
    if not any(map(source.config.get, SANDBOX_KEYS)):
        yield from limits.judge_root_sandbox(trial)
    for key, judge in (("mcp_servers", parts.judge_mcp_server), ("plugins", parts.judge_plugin)):
        for name in sorted({*installed.config.enabled(key)} - {*source.config.enabled(key)}):
            yield from judge(trial, name)
