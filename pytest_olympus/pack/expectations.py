"""Holds a pack to `expect` in olympus.yaml."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.errors import PackFault
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.opencode.reader.dead_rules import meant_action
from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.expect import ExpectedAgent
from pytest_olympus.pack.model import Pack

_Difference = tuple[str, str]
"""The key of the expectation, and what is the case instead."""


def left_to_runtime(pack: Pack, agent: str) -> bool:
    """Whether only the real OpenCode can judge what is expected of this agent, since plugins have a hand in it."""
    opencode = pack.opencode
    if not opencode or not opencode.has_plugins or agent in opencode.dropped:
        return False
    if agent in opencode.roster:
        return any(plugin.changes_agents for plugin in opencode.plugins)
    return not (pack.codex and agent in pack.codex.roles)


def deferred(pack: Pack) -> list[Finding]:
    """A warning for each expectation that FAST leaves out."""
    expect = pack.setup.config.expect
    places: list[tuple[str, tuple[str | int, ...]]] = [(name, ("agents", name)) for name in expect.agents]
    places += [(wanted.agent, ("permissions", index)) for index, wanted in enumerate(expect.permissions)]
    message = "the pack's plugins may register or change this agent, so RUNTIME judges the expectation"
    return [
        codes.LEFT_TO_RUNTIME.warning(message, *pack.setup.place("expect", *keys))
        for agent, keys in places
        if left_to_runtime(pack, agent)
    ]


def judge_agent(pack: Pack, name: str) -> list[Finding]:
    """Judge `expect.agents[name]` in each runtime that has an agent or a role of that name."""
    wanted = pack.setup.config.expect.agents[name]
    opencode = pack.opencode if pack.opencode and name in pack.opencode.roster else None
    roles = pack.codex.roles if pack.codex else {}
    differences = list(_in_opencode(opencode, name, wanted)) if opencode else []
    if name in roles:
        differences += _in_codex(roles[name].model, roles[name].effort, wanted, alone=opencode is None)
    if pack.opencode and name in pack.opencode.dropped:
        differences.append(("", f"does not load in OpenCode. Fix {pack.opencode.dropped[name]}"))
    elif not opencode and name not in roles:
        differences.append(("", f"is not an agent or a role that loads.{did_you_mean(name, [*pack.agents, *roles])}"))
    config = pack.setup.config
    hint = ". If the installer sets it, use `layout: installed`" * bool(
        config.installer and config.layout != "installed"
    )
    return [
        codes.EXPECTATION_FALSE.error(
            f"{name!r} {fact}{hint * (key in ('model', 'effort'))}", *pack.setup.place("expect", "agents", name, key)
        )
        for key, fact in differences
    ]


def judge_permission(pack: Pack, index: int) -> list[Finding]:
    wanted = pack.setup.config.expect.permissions[index]
    place = pack.setup.place("expect", "permissions", index)
    if meant := meant_action(wanted.action):
        return [codes.EXPECTATION_FALSE.error(f"no tool asks for `{wanted.action}`. Write `{meant}`", *place)]
    try:
        effect, rule = pack.decide(wanted.agent, wanted.action, wanted.resource)
    except PackFault as fault:
        return [codes.EXPECTATION_FALSE.error(str(fault), *place)]
    if effect == wanted.effect:
        return []
    message = (
        f"{wanted.agent!r} gets {effect} for {wanted.action} on {wanted.resource!r}, not {wanted.effect}. "
        f"The last matching rule is {rule} ({rule.place})"
    )
    return [codes.EXPECTATION_FALSE.error(message, *place)]


def _route(wanted: ExpectedAgent) -> tuple[str | None, str | None]:
    model, _, variant = (wanted.model or "").partition("#")
    return model or None, wanted.effort or variant or None


def _in_opencode(opencode: OpenCodePack, name: str, wanted: ExpectedAgent) -> Iterator[_Difference]:
    agent, (model, effort) = opencode.roster[name], _route(wanted)
    actual = agent.model or (opencode.model if agent.mode == "primary" else None)
    if actual and model and "/" not in model:
        actual = actual.partition("/")[2]
    where = f"in OpenCode ({agent.file})" if agent.file else "in OpenCode"
    yield from _unequal(where, mode=(agent.mode, wanted.mode), model=(actual, model), effort=(agent.variant, effort))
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


def _in_codex(model: str | None, effort: str | None, wanted: ExpectedAgent, alone: bool) -> Iterator[_Difference]:
    """A role that is not `alone` has an OpenCode twin, to which the keys that Codex lacks belong."""
    wanted_model, wanted_effort = _route(wanted)
    provider, slash, slug = (wanted_model or "").partition("/")
    if alone or not slash or provider == "openai":
        slug = slug if slash and model != wanted_model else wanted_model or ""
        yield from _unequal("in Codex", model=(model, slug or None), effort=(effort, wanted_effort))
    if alone:
        yield from _unequal("in Codex", mode=("subagent", wanted.mode))
        if wanted.delegates_to is not None:
            yield "delegates_to", "is a Codex role, and Codex has no rules on who may delegate to whom. Remove the key"


def _unequal(where: str, **values: tuple[str | None, str | None]) -> Iterator[_Difference]:
    for key, (actual, expected) in values.items():
        if expected is not None and actual != expected:
            yield key, f"has {f'the {key} {actual}' if actual else f'no {key}'} {where}, but {expected} is expected"
