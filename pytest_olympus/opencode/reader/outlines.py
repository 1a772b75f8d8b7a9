"""The outlines of OpenCode's agents and commands. See `pack.outlines`."""

from __future__ import annotations

from pytest_olympus.errors import InputError
from pytest_olympus.opencode.reader.frontmatter import decode, parse_markdown
from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.pack.outlines import Outliner

_RULE_KEYS = ("permissions", "permission", "tools")
# Rules on any other action, such as `subagent`, `skill` or `*`, can decide who reaches another part.
_OWN_ACTIONS = ("read", "edit", "write", "patch", "shell", "bash", "glob", "grep", "webfetch", "websearch", "question")
_EFFECTS = ("allow", "ask", "deny")


def outliners(model: OpenCodePack) -> dict[str, Outliner]:
    names = [name for agent in model.agents.values() for name in agent.files]
    names += [command.file for command in model.commands.values()]
    return {name: _outline for name in names if name.endswith(".md")}


def _outline(content: bytes) -> object:
    try:
        markdown = parse_markdown(decode(content))
    except InputError:
        return content
    if not isinstance(markdown.data, dict):
        return content
    shown = []
    for key, value in markdown.data.items():
        if key not in _RULE_KEYS:
            shown.append((key, value))
        elif rules := _shown_rules(value):
            shown.append((key, rules))
    return shown


def _shown_rules(rules: object) -> object:
    if isinstance(rules, dict):
        return [(action, effect) for action, effect in rules.items() if not _is_own(action, effect)]
    if isinstance(rules, list):
        return [rule for rule in rules if not _is_own_entry(rule)]
    return rules


def _is_own_entry(rule: object) -> bool:
    if not isinstance(rule, dict) or rule.keys() != {"action", "resource", "effect"}:
        return False
    return isinstance(rule["resource"], str) and rule["action"] in _OWN_ACTIONS and rule["effect"] in _EFFECTS


def _is_own(action: object, effect: object) -> bool:
    """A malformed rule can drop its agent. So it is shown: to mend it brings that agent into the roster."""
    effects = effect.values() if isinstance(effect, dict) else [effect]
    return action in _OWN_ACTIONS and all(each in _EFFECTS or isinstance(each, bool) for each in effects)
