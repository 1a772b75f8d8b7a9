"""The differences between two revisions in what OpenCode does."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from pytest_olympus.opencode import versions
from pytest_olympus.opencode.adapter import ADAPTER
from pytest_olympus.opencode.reader.model import Agent, Command, OpenCodePack, route_name
from pytest_olympus.opencode.reader.permissions import EFFECTS, LINE_2_ACTIONS, Effect, Rule
from pytest_olympus.opencode.reader.read import read_opencode
from pytest_olympus.opencode.reader.releases import Release
from pytest_olympus.opencode.reader.texts import SHELL_PART
from pytest_olympus.opencode.reader.wildcard import matches
from pytest_olympus.opencode.reader.witnesses import TooIntricate, Witness, witnesses
from pytest_olympus.pack.config.runtimes import targets
from pytest_olympus.pack.diff.change import Change, Weight, from_to, paired
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.tree import Tree

_AGENT = "OpenCode agent"
_SKILL_ENTRY = "  <skill>\n    <id>{}</id>\n    <name>{}</name>\n    <description>{}</description>\n  </skill>\n"
_COMPARED_BY_EFFECT = {
    *("agents", "agent", "mode", "commands", "command", "permissions", "permission", "tools"),
    *("default_agent", "model", "plugins", "plugin"),
}
_GRANT_NOTHING = {
    *("instructions", "skills", "compaction", "watcher", "media", "attachment", "tool_output", "warming"),
    *("username", "timezone", "update", "autoupdate", "snapshots", "snapshot", "small_model"),
}


def changes(before: Pack, after: Pack) -> Iterator[Change]:
    """Both are read as the release that `after` is meant for. Other releases add what changes only there."""
    changed: set[tuple[str, str]] = set()
    for index, release in enumerate(_releases(after if after.opencode else before)):
        bare = read_opencode(Tree([], str, None), release)
        old, new = (pack.opencode.as_release(release) if pack.opencode else bare for pack in (before, after))
        found = [change for change in _pack_changes(old, new) if (change.weight, change.name) not in changed]
        for change in found:
            yield change._replace(text=f"on OpenCode {release}: {change.text}") if index else change
        changed.update((change.weight, change.name) for change in found)


def own_text(pack: Pack) -> dict[str, dict[str, int]]:
    opencode = pack.opencode
    if opencode is None:
        return {}
    instructions = 0
    for file in opencode.instructions:
        instructions += len(file.path.read_text(encoding="utf-8-sig", errors="replace"))
    lists: dict[tuple[object, ...], int] = {}

    def list_size(measure: Callable[[OpenCodePack, str], int], action: str, name: str) -> int:
        """Agents with the same rules for an action get the same list."""
        rules = opencode.roster[name].permissions
        key = (action, *(rule[:3] for rule in rules if matches(opencode.own_name(action), rule.action)))
        if key not in lists:
            lists[key] = measure(opencode, name)
        return lists[key]

    sizes = {}
    for name in opencode.roster:
        if name in opencode.agents or name == opencode.default_agent:
            sizes[name] = {
                "prompt": len((opencode.roster[name].system or "").replace("\r\n", "\n")),
                "instruction files": instructions,
                "skills list": list_size(_skills_size, "skill", name),
                "agents list": list_size(_agents_size, "subagent", name),
            }
    return sizes


def _skills_size(pack: OpenCodePack, agent: str) -> int:
    size = 0
    for skill in pack.skills.values():
        if skill.offered and pack.decide(agent, "skill", skill.id).effect != "deny":
            size += len(_SKILL_ENTRY.format(skill.id, skill.name, skill.description))
    return size


def _agents_size(pack: OpenCodePack, agent: str) -> int:
    """The delegation tool describes the agents that it can start."""
    children = [pack.roster[name] for name in pack.delegates(agent) if name in pack.agents]
    return sum(len(f"- {child.id}: {child.description or ''}\n") for child in children if not child.hidden)


def _releases(pack: Pack) -> list[str]:
    """The first release of each line or version that the pack is meant for, the newest first."""
    meant_for = targets(pack.setup.config.runtimes, ADAPTER)
    return [versions.READ_AS.get(target, target) for target in reversed(meant_for)]


def _pack_changes(before: OpenCodePack, after: OpenCodePack) -> Iterator[Change]:
    rule_changes = cache(_rule_changes)
    children = {name for name, old, new in paired(before.roster, after.roster) if _is_child(old) != _is_child(new)}
    for name, old, new in paired(before.roster, after.roster):
        if old and new:
            yield from _agent_changes(old, new)
            if _bare(old.permissions) != _bare(new.permissions):
                found = rule_changes(old.permissions, new.permissions)
                yield from (Change(weight, _AGENT, name, text) for weight, text in found)
            yield from _delegation_changes(name, before, after, children)
        elif new:
            actions = map(after.own_name, ("edit", "shell", "subagent"))
            may = ", ".join(f"{action} {_most(new.permissions, action)}" for action in actions)
            yield Change(
                "widened", _AGENT, name, f"new, mode {new.mode}, model {_route(new) or 'none'}; at most: {may}"
            )
        else:
            why = f"no longer loads: {after.dropped[name]} is broken" if name in after.dropped else "removed"
            yield Change("narrowed", _AGENT, name, why)
    policies = ((Rule("tool.use", "*", "allow"), *pack.policies) for pack in (before, after))
    yield from (Change(weight, "OpenCode policy", "tool.use", text) for weight, text in _rule_changes(*policies))
    for name, old_command, new_command in paired(before.commands, after.commands):
        yield from _command_changes(name, old_command, new_command)
    yield from _setting_changes(before, after)
    yield from _code_changes(before, after)


def _agent_changes(old: Agent, new: Agent) -> Iterator[Change]:
    if old.mode != new.mode:
        yield Change(
            "narrowed" if old.mode == "all" else "widened", _AGENT, new.id, from_to("mode", old.mode, new.mode)
        )
    if old.steps != new.steps:
        fewer = new.steps is not None and (old.steps is None or new.steps < old.steps)
        yield Change("narrowed" if fewer else "widened", _AGENT, new.id, from_to("step limit", old.steps, new.steps))
    for what, was, now in (("model", _route(old), _route(new)), ("hidden", old.hidden, new.hidden)):
        if was != now:
            yield Change("changed", _AGENT, new.id, from_to(what, was, now))
    for what, was, now in (("prompt", old.system, new.system), ("description", old.description, new.description)):
        if (was or "").splitlines() != (now or "").splitlines():
            yield Change("changed", _AGENT, new.id, f"its {what} differs")


def _rule_changes(before: Sequence[Rule], after: Sequence[Rule]) -> list[tuple[Weight, str]]:
    by_rules: dict[tuple[Rule, Rule], list[Witness]] = {}
    try:
        for witness in witnesses(before, after):
            by_rules.setdefault((witness.before.rule, witness.after.rule), []).append(witness)
    except TooIntricate:
        return [("widened", "its rules differ, and overlap in too many ways to compare. Read them as widened")]
    changes = []
    for (old, new), found in by_rules.items():
        named = (*LINE_2_ACTIONS.known, old.action, new.action)
        actions = ", ".join(sorted({w.action if w.action in named else "other tools" for w in found}, key=_others_last))
        text = f'{actions} on "{found[0].resource}": {old.effect} -> {new.effect}. Was {old}, now {new} ({new.place})'
        changes.append((_weight(old.effect, new.effect), text))
    return changes


def _delegation_changes(name: str, before: OpenCodePack, after: OpenCodePack, children: set[str]) -> Iterator[Change]:
    """A rule that changed is reported as such. These are the agents that have come within reach, or left it."""
    for child in sorted(children):
        old, new = (
            pack.decide(name, "subagent", child).effect if _is_child(pack.roster.get(child)) else "deny"
            for pack in (before, after)
        )
        if old != new:
            text = f"can no longer delegate to {child}" if new == "deny" else f"can now delegate to {child} ({new})"
            yield Change(_weight(old, new), _AGENT, name, text)


def _command_changes(name: str, old: Command | None, new: Command | None) -> Iterator[Change]:
    kind = "OpenCode command"
    if not new:
        yield Change("narrowed", kind, name, "removed")
        return
    # A command reaches its agent whatever the delegation rules say, and runs its !`...` parts unasked.
    if not old:
        yield Change("widened" if new.agent else "changed", kind, name, f"new, for {new.agent or 'the current agent'}")
    elif old.agent != new.agent:
        yield Change("widened", kind, name, from_to("agent", old.agent, new.agent))
    known = SHELL_PART.findall(old.template) if old else []
    for command in SHELL_PART.findall(new.template):
        if command not in known:
            yield Change("widened", kind, name, f"runs the shell command {command}")
    if old:
        for what, was, now in (("model", _route(old), _route(new)), ("subagent", old.subagent, new.subagent)):
            if was != now:
                yield Change("changed", kind, name, from_to(what, was, now))
        if old.template.splitlines() != new.template.splitlines():
            yield Change("changed", kind, name, "its text differs")


def _setting_changes(before: OpenCodePack, after: OpenCodePack) -> Iterator[Change]:
    kind = "OpenCode setting"
    if before.default_agent != after.default_agent:
        yield Change("widened", kind, "default_agent", from_to("", before.default_agent, after.default_agent))
    if before.model != after.model:
        yield Change("changed", kind, "model", from_to("", before.model, after.model))
    if before.subagent_depth != after.subagent_depth:
        weight: Weight = "widened" if after.subagent_depth > before.subagent_depth else "narrowed"
        yield Change(weight, kind, "subagent_depth", from_to("", before.subagent_depth, after.subagent_depth))
    for key, old, new in paired(_other_settings(before), _other_settings(after)):
        if old != new:
            yield Change("changed" if key in _GRANT_NOTHING else "widened", kind, key, "its value differs")


def _other_settings(pack: OpenCodePack) -> dict[str, list[object]]:
    found: dict[str, list[object]] = {}
    for key, value in pack.settings:
        if key == "small_model" and not Release(pack.release).is_line_1:
            continue  # line 2 makes it the model of the agent `title`
        by_name = {key: value}
        if key in ("experimental", "mcp") and isinstance(value, dict):
            by_name = {f"{key}.{name}": item for name, item in value.items()}
        for name, item in by_name.items():
            if name not in (*_COMPARED_BY_EFFECT, "experimental.subagent_depth"):
                found.setdefault(name, []).append(item)
    return found


def _code_changes(before: OpenCodePack, after: OpenCodePack) -> Iterator[Change]:
    old, new = ({plugin.name for plugin in pack.plugins} for pack in (before, after))
    for name in sorted(new - old):
        yield Change("widened", "OpenCode plugin", name, "new")
    for name in sorted(old - new):
        yield Change("widened", "OpenCode plugin", name, "removed, with any guard in it")


def _most(rules: Sequence[Rule], action: str) -> Effect:
    """An upper bound on what the rules give for an action."""
    relevant = [rule for rule in rules if matches(action, rule.action)]
    start = max(index for index, rule in enumerate(relevant) if rule.resource == "*")
    return max((rule.effect for rule in relevant[start:]), key=EFFECTS.index)


def _weight(before: Effect, after: Effect) -> Weight:
    return "widened" if EFFECTS.index(after) > EFFECTS.index(before) else "narrowed"


def _route(declared: Agent | Command) -> str | None:
    return route_name(declared.model, declared.variant) or None


def _is_child(agent: Agent | None) -> bool:
    return agent is not None and agent.mode != "primary"


def _bare(rules: Sequence[Rule]) -> list[tuple[str, str, str]]:
    return [rule[:3] for rule in rules]


def _others_last(action: str) -> tuple[bool, str]:
    return " " in action, action
