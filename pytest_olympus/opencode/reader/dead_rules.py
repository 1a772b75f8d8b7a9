"""Rules that can never apply."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader import suspect_patterns
from pytest_olympus.opencode.reader.permissions import (
    LINE_2_ACTIONS,
    PATH_ACTIONS,
    RENAMED_MEDIA_ACTIONS,
    Actions,
    Rule,
    at_home,
    decide,
)
from pytest_olympus.opencode.reader.releases import Change, Release
from pytest_olympus.opencode.reader.shapes import misspelling_of
from pytest_olympus.opencode.reader.wildcard import covers, ends, is_literal, matches
from pytest_olympus.pack import codes

_CHOICE = re.compile(r"\{([^{},]*),[^{}]*\}")


def shadowed(rules: Sequence[Rule], switched_on: Collection[Rule]) -> Iterator[Finding]:
    """Rules of one list that a later one always overrules. To override another list is what a list is for.

    `permission` may narrow a tool that `tools` has switched on.
    """
    # A rule can cover only those that share its fixed start and end, so a long list is not compared pair by pair.
    later: defaultdict[tuple[str, str], list[tuple[int, Rule]]] = defaultdict(list)
    lengths: set[tuple[int, int]] = set()
    for index in reversed(range(len(rules))):
        rule = rules[index]
        resource = at_home(rule.action, rule.resource)
        start, end = ends(resource)
        covering = [
            (position, other)
            for head, tail in lengths
            for position, other in later.get((start[:head], end[len(end) - tail :]), ())
            if covers(other.action, rule.action) and covers(at_home(other.action, other.resource), resource)
        ]
        if not covering:
            later[start, end].append((index, rule))
            lengths.add((len(start), len(end)))
            continue
        last = max(covering)[1]
        narrowed = rule in switched_on and (last.effect == "ask" or last.action == rule.action)
        if last.effect != rule.effect and not narrowed:
            yield codes.RULE_SHADOWED.error(_shadowed_by(rule, last), rule.file, rule.line)


def _shadowed_by(rule: Rule, later: Rule) -> str:
    written = later._replace(action=later.alias or later.action)
    message = f"this rule can never apply: the later {written} on line {later.line} matches all that it does"
    if later.action == rule.action and later.alias != rule.alias:
        names = f"`{rule.alias or rule.action}` and `{written.action}`"
        return f"{message}, since {names} are one action. Keep one of them"
    return f"{message}. Put that one first"


def never_matching(rules: Sequence[Rule], whole: Sequence[Rule], actions: Actions) -> Iterator[Finding]:
    """Rules that nothing will match. Each is only a warning if `whole`, the agent's list, has the effect anyway.

    There is no finding if the author wrote the rule under both names, as in `write: deny` beside `edit: deny`.
    """
    for rule in rules:
        if mistake := _mistake(rule, actions):
            problem, action, resource = mistake
            decision = decide(whole, action, resource)
            harmless = decision.effect == rule.effect
            if harmless and action != rule.action and decision.rule.action == action and decision.rule in rules:
                continue
            report = codes.RULE_NEVER_MATCHES.warning if harmless else codes.RULE_NEVER_MATCHES.error
            yield report(f"this rule never applies: {problem}", rule.file, rule.line)
        else:
            yield from suspect_patterns.suspect(rule, whole, actions)


def unprovided(rules: Sequence[Rule], release: Release) -> Iterator[Finding]:
    """For a pack with no plugins: limits on actions that are not OpenCode's, nor named `server_tool` as MCP's are."""
    for rule in rules:
        if rule.effect != "allow" and rule.action.isalnum() and not _is_known(rule.action, release):
            message = f"no tool of OpenCode's asks for `{rule.action}`, so this applies only to a plugin of the user's"
            yield codes.RULE_NEVER_MATCHES.warning(message, rule.file, rule.line)


def named_too_early(rule: Rule, release: Release) -> Iterator[Finding]:
    """A rule on the new name of an action, in a release that has only the old one."""
    for old, new in RENAMED_MEDIA_ACTIONS.items():
        if rule.action == new and not release.is_line_1 and not release.has(Change.MEDIA_ACTIONS_RENAMED):
            message = f"no tool asks for `{new}` yet. Write `{old}`, which later releases rename"
            yield codes.RULE_NEVER_MATCHES.warning(message, rule.file, rule.line)


def _is_known(action: str, release: Release) -> bool:
    if action == "schedule":
        return not release.is_line_1 and not release.has(Change.AUTOMATIONS)
    if action == "models":
        return not release.is_line_1
    return action in release.actions.known or meant_action(action, release.actions) is not None


def meant_action(action: str, actions: Actions = LINE_2_ACTIONS) -> str | None:
    """The action that a name which no tool asks for stands for."""
    if action in actions.known or not is_literal(action):
        return None
    near = misspelling_of(action, (*actions.known, *actions.other_names))
    return actions.other_names.get(near, near) if near else None


def _mistake(rule: Rule, actions: Actions) -> tuple[str, str, str] | None:
    """What is wrong, and an action and a resource that the rule was meant for."""
    action, resource = rule.action, rule.resource
    if meant := meant_action(action, actions):
        return f"no tool asks for `{action}`. Write `{meant}`", meant, resource
    # A file's name may hold a no-break space, so only its ends count. One in front makes the quotes a part of it.
    if "\xa0" in (resource if action == actions.shell else resource[:1] + resource[-1:]):
        return (
            "the pattern has a no-break space. Type a plain space",
            action,
            resource.replace("\xa0", " ").strip(" '\""),
        )
    if action == "question" and not matches("*", resource):
        return 'the resource of a question is always "*"', action, "*"
    if action in (*PATH_ACTIONS, actions.subagent, "skill") and _CHOICE.search(resource):
        return "{a,b} is not expanded. Write one rule for each", action, _CHOICE.sub(r"\1", resource)
    if action in ("read", "edit") and resource.startswith(("./", ".\\")):
        return "paths have no leading ./ when they are matched. Remove it", action, resource[2:]
    if action == "edit" and resource.endswith("/"):
        return "a pattern is matched against files, not folders. End it with /*", action, f"{resource}x"
    return None
