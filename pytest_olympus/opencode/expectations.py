"""Holds OpenCode's agents to `expect` in olympus.yaml."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from pytest_olympus.opencode.reader import dead_rules
from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.pack.config.expect import ExpectedAgent
from pytest_olympus.pack.expectations import Difference, expected_route, unequal
from pytest_olympus.pack.model import Pack


def agent_names(pack: Pack) -> Collection[str]:
    return pack.opencode.roster if pack.opencode else ()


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
    if wanted.delegates_to is None:
        return
    delegates, expected = opencode.delegates(name), set(wanted.delegates_to)
    if extra := [child for child in delegates if child not in expected]:
        rule = delegates[extra[0]].rule
        yield "delegates_to", f"may also delegate to {', '.join(extra)}, by the rule {rule} ({rule.place})"
    for child in (child for child in wanted.delegates_to if child not in delegates):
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
