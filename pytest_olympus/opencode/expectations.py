"""Holds OpenCode's agents to `expect` in olympus.yaml."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from pytest_olympus.errors import NotRun
from pytest_olympus.opencode.reader import dead_rules, plugins, witnesses, write_access
from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.opencode.reader.wildcard import is_literal
from pytest_olympus.pack.config.expect import ExpectedAgent, ExpectedPermission
from pytest_olympus.pack.expectations import Difference, expected_route, unequal
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.sections import missing_sections

_ADDS_TOOLS = re.compile(rb"\btool\s*\.\s*transform\b")


def agent_names(pack: Pack) -> Collection[str]:
    return pack.opencode.roster if pack.opencode else ()


def own_agents(pack: Pack) -> Mapping[str, str | None]:
    roster = pack.opencode.roster if pack.opencode else {}
    return {name: agent.file for name, agent in roster.items() if not agent.builtin}


def settings(pack: Pack) -> Mapping[str, object]:
    whole: dict[str, object] = {}
    for key, value in pack.opencode.settings if pack.opencode else ():
        # The last `experimental` counts as a whole.
        whole[key] = value if key == "experimental" else _laid_over(whole.get(key), value)
    return whole


def _laid_over(earlier: object, later: object) -> object:
    if not (isinstance(earlier, Mapping) and isinstance(later, Mapping)):
        return later
    return {**earlier, **{key: _laid_over(earlier.get(key), value) for key, value in later.items()}}


def instances(pack: Pack, wanted: ExpectedPermission) -> list[tuple[str, str]]:
    if not pack.opencode or wanted.agent not in pack.opencode.roster or is_literal(wanted.action + wanted.resource):
        return []
    with searching_rules(wanted.agent):
        return list(witnesses.instances(pack.opencode, wanted.agent, wanted.action, wanted.resource))


@contextmanager
def searching_rules(agent: str) -> Iterator[None]:
    try:
        yield
    except witnesses.TooIntricate:
        raise NotRun(f"The patterns of {agent!r} overlap in too many ways to search. Name single resources.") from None


def doubts(pack: Pack, name: str, wanted: ExpectedAgent) -> Iterator[Difference]:
    if not (pack.opencode and name in pack.opencode.roster and wanted.is_read_only_in("opencode")):
        return
    with searching_rules(name):
        if write_access.ways_to_write(pack.opencode, name):
            return
        for rule in write_access.unproved_commands(pack.opencode, name):
            yield "read_only", f"may run commands by {rule} ({rule.place}), and no check shows that they only read"
        for source in _open_tool_sources(pack, pack.opencode, name):
            yield "read_only", f"may call the tools of {source}, and no check shows that they only read"


def _open_tool_sources(pack: Pack, opencode: OpenCodePack, name: str) -> Iterator[str]:
    """The MCP servers and plugins whose tools the agent gets without a rule that names each."""
    for server in opencode.mcp.values():
        tool = re.sub(r"[^A-Za-z0-9_-]", "_", server.name) + f"_{write_access.PROBE}"
        if not server.disabled and opencode.decide(name, tool, "*").effect != "deny":
            yield f"the MCP server {server.name!r}"
    if opencode.decide(name, write_access.PROBE, "*").effect == "deny":
        return
    for plugin in opencode.plugins:
        files = [file for file in pack.files if f"{file.dest}/".startswith(f"{plugin.dest}/")]
        if plugin.external or plugins.mentions(files, _ADDS_TOOLS):
            yield f"the plugin {plugin.name}"


def differences(pack: Pack, name: str, wanted: ExpectedAgent, elsewhere: bool) -> Iterator[Difference]:
    assert pack.opencode
    if name in pack.opencode.roster:
        yield from _agent_differences(pack.opencode, name, wanted)
    if name in pack.opencode.dropped:
        yield "", f"does not load in OpenCode. Fix {pack.opencode.dropped[name]}"


def needs_real_runtime(pack: Pack, name: str, elsewhere: bool) -> bool:
    opencode = pack.opencode
    if not opencode or not opencode.has_plugins or name in opencode.dropped:
        return False
    if name in opencode.roster:
        return any(plugin.changes_agents for plugin in opencode.plugins)
    return not elsewhere


def meant_action(action: str) -> str | None:
    return dead_rules.meant_action(action)


def _agent_differences(opencode: OpenCodePack, name: str, wanted: ExpectedAgent) -> Iterator[Difference]:
    agent, (model, effort) = opencode.roster[name], expected_route(wanted)
    actual = agent.model or (opencode.model if agent.mode == "primary" else None)
    if actual and model and "/" not in model:
        actual = actual.partition("/")[2]
    where = f"in OpenCode ({agent.file})" if agent.file else "in OpenCode"
    yield from unequal(where, mode=(agent.mode, wanted.mode), model=(actual, model), effort=(agent.variant, effort))
    yield from missing_sections(agent.system, wanted.sections, where)
    if wanted.is_read_only_in("opencode") or wanted.read_only is False:
        yield from _write_differences(opencode, name, read_only=bool(wanted.read_only))
    if wanted.delegates_to is not None:
        yield from _delegation_differences(opencode, name, wanted.delegates_to)


def _write_differences(opencode: OpenCodePack, name: str, *, read_only: bool) -> Iterator[Difference]:
    with searching_rules(name):
        ways = write_access.ways_to_write(opencode, name)
        if read_only:
            for way in ways:
                yield "read_only", f"is not read-only in OpenCode: it can {way}"
        elif not ways and not write_access.unproved_commands(opencode, name):
            yield "read_only", "has no way to change a file in OpenCode"


def _delegation_differences(opencode: OpenCodePack, name: str, expected: list[str]) -> Iterator[Difference]:
    delegates = opencode.delegates(name)
    if extra := [child for child in delegates if child not in expected]:
        rule = delegates[extra[0]].rule
        yield "delegates_to", f"may also delegate to {', '.join(extra)}, by the rule {rule} ({rule.place})"
    for child in (child for child in expected if child not in delegates):
        if child not in opencode.roster:
            if opencode.has_plugins and opencode.decide(name, "subagent", child).effect != "deny":
                continue
            why = "no such agent loads"
        elif opencode.roster[child].mode == "primary":
            why = "a primary agent cannot run as a child"
        else:
            rule = opencode.decide(name, "subagent", child).rule
            why = f"the last matching rule is {rule} ({rule.place})"
        yield "delegates_to", f"cannot delegate to {child!r}: {why}"
