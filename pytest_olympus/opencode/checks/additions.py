"""Judges what only the installer writes. The source does not show it, so it has no check of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.checks import loading, parts, permissions, running, subjects
from pytest_olympus.opencode.checks.trial import Trial
from pytest_olympus.runtimes.proving import all_of


def added(trial: Trial) -> Iterator[Finding]:
    return all_of(_proofs(trial))


def _proofs(source: Trial) -> Iterator[Iterator[Finding]]:
    declared, installed = source.declared, source.installed
    trial = Trial(replace(source.runtime.installation.pack, setup=source.pack.setup), source.runtime)
    by_agent = {
        loading.agent: [*installed.agents, *installed.dropped],
        running.agent: [*installed.agents],
        running.delegation: subjects.tool_users(trial.pack),
        permissions.decisions: [*installed.agents],
        permissions.edits: subjects.guarded_editors(trial.pack),
    }
    checked = {*declared.agents, *declared.dropped}
    yield from (proof(trial, name) for proof, names in by_agent.items() for name in names if name not in checked)
    yield from (running.command(trial, name) for name in installed.commands if name not in declared.commands)
    yield from (parts.skill(trial, name) for name in installed.skills if name not in declared.skills)
    yield from (parts.mcp_server(trial, name) for name in subjects.mcp_servers(trial.pack) if name not in declared.mcp)
    known = {Path(plugin.dest or plugin.name).name for plugin in declared.plugins}
    for plugin in subjects.plugins(trial.pack).values():
        if Path(plugin.dest or plugin.name).name not in known:
            yield parts.plugin(trial, plugin)
    if installed.instructions and not subjects.instructions(source.pack):
        yield parts.instructions(trial)
