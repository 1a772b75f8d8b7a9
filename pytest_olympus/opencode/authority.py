"""Who may do what and call whom in OpenCode: its rows of the report's matrix."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pytest_olympus.evidence.record import Authority
from pytest_olympus.opencode.reader.dead_rules import meant_action
from pytest_olympus.opencode.reader.model import Agent, OpenCodePack, route_name
from pytest_olympus.opencode.reader.permissions import EFFECTS, matching
from pytest_olympus.opencode.reader.wildcard import matches
from pytest_olympus.pack.model import Pack
from pytest_olympus.terminal_text import printable

_ACTIONS = ("read", "edit", "shell", "question", "webfetch", "external_directory")
_UNNAMED = "\0"


def rows(pack: Pack) -> list[Authority]:
    return list(_rows(pack.opencode)) if pack.opencode else []


def _rows(pack: OpenCodePack) -> Iterator[Authority]:
    children = [agent.id for agent in pack.roster.values() if agent.mode != "primary"]
    known: dict[object, tuple[dict[str, str], dict[str, str]]] = {}
    for agent in pack.agents.values():
        rules = tuple(rule[:3] for rule in agent.permissions)
        if rules not in known:
            known[rules] = {action: _effects(pack, agent, action) for action in _ACTIONS}, _calls(pack, agent, children)
        yield Authority("opencode", printable(agent.id), agent.mode, _route(agent.model, agent.variant), *known[rules])


def _effects(pack: OpenCodePack, agent: Agent, action: str) -> str:
    """Each rule's own pattern stands for the resources that it covers."""
    resources = {_UNNAMED, *(rule.resource for rule in agent.permissions if matches(action, rule.action))}
    found = {pack.decide(agent.id, action, resource).effect for resource in resources}
    return "/".join(effect for effect in reversed(EFFECTS) if effect in found)


def _calls(pack: OpenCodePack, agent: Agent, children: list[str]) -> dict[str, str]:
    delegation = pack.own_name("subagent")
    patterns = {rule.resource for rule in agent.permissions if matches(delegation, rule.action)} - {"*"}
    if pack.policies or any(re.search(r"[*?]", pattern) for pattern in patterns):
        named = children
    else:
        named = sorted(name for name in patterns if name in pack.roster and pack.roster[name].mode != "primary")
    otherwise = pack.decide(agent.id, "subagent", _UNNAMED).effect
    effects = {printable(child): pack.decide(agent.id, "subagent", child).effect for child in named}
    return {"*": otherwise} | {child: effect for child, effect in effects.items() if effect != otherwise}


def _route(model: str | None, effort: str | None) -> str | None:
    return printable(route_name(model, effort)) or None


def remarks(pack: Pack, agent: str, action: str, resource: str) -> Iterator[str]:
    assert pack.opencode
    effect, deciding = pack.opencode.decide(agent, action, resource)
    for rule in matching(pack.opencode.roster[agent].permissions, pack.opencode.own_name(action), resource):
        if rule is not deciding:
            yield f"  overrules {rule} ({rule.place})"
    if meant := meant_action(action):
        yield f"Note: no tool asks for `{action}`. Ask about `{meant}`."
    if action in ("read", "edit") and resource.startswith("./"):
        yield "Note: OpenCode asks with the path from the project, without ./"
    if action in ("read", "edit") and resource.startswith(("/", "~/", "../")):
        yield "Note: a path in the project is judged relative to it, and one outside it needs `external_directory` too."
    if action == "shell" and re.search(r"[;&|`\n]|\$\(", resource):
        yield "Note: OpenCode judges each command of a line by itself, and one denial refuses them all. Ask about each."
    if action == "subagent" and effect != "deny" and resource not in pack.opencode.delegates(agent):
        yield f"Note: {resource} cannot run as a child all the same: it is a primary agent, or does not load."
    if any(plugin.changes_agents for plugin in pack.opencode.plugins):
        yield "Note: the pack's plugins may change this."
