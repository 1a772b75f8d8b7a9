"""Judges what only the installer writes. The source does not show it, so it has no check of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.checks import loading, mcp, parts, permissions, running, subjects
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.runtimes.checks import all_of


def added(context: OpenCodeContext) -> Iterator[Finding]:
    return all_of(_checks(context))


def _checks(source: OpenCodeContext) -> Iterator[Iterator[Finding]]:
    context = OpenCodeContext(replace(source.runtime.installation.pack, setup=source.pack.setup), source.runtime)
    yield from _agent_checks(source, context)
    yield from _part_checks(source, context)


def _agent_checks(source: OpenCodeContext, context: OpenCodeContext) -> Iterator[Iterator[Finding]]:
    declared, installed = source.declared, source.installed
    by_agent = {
        loading.agent: [*installed.agents, *installed.dropped],
        running.agent: [*installed.agents],
        running.delegation: [context.agent_id(name) for name in subjects.tool_users(context.pack)],
        permissions.decisions: [*installed.agents],
        permissions.edits: [context.agent_id(name) for name in subjects.guarded_editors(context.pack)],
    }
    checked = {*declared.agents, *declared.dropped}
    for check, names in by_agent.items():
        for name in names:
            if name not in checked:
                yield check(context, name)


def _part_checks(source: OpenCodeContext, context: OpenCodeContext) -> Iterator[Iterator[Finding]]:
    declared, installed = source.declared, source.installed
    for name in installed.commands:
        if name not in declared.commands:
            yield running.command(context, name)
    for name in installed.skills:
        if name not in declared.skills:
            yield parts.skill(context, name)
    for name in subjects.mcp_servers(context.pack):
        if name not in declared.mcp:
            yield mcp.server(context, name)
    known = {Path(plugin.dest or plugin.name).name for plugin in declared.plugins}
    for plugin in subjects.plugins(context.pack).values():
        if Path(plugin.dest or plugin.name).name not in known:
            yield parts.plugin(context, plugin)
    if installed.instructions and not subjects.instructions(source.pack):
        yield parts.instructions(context)
