"""Rules that can never apply."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader.permissions import ACTIONS, PATH_ACTIONS, RENAMED_ACTIONS, Rule, at_home, decide
from pytest_olympus.opencode.reader.shapes import misspelling_of
from pytest_olympus.opencode.reader.wildcard import covers, ends, is_literal, matches
from pytest_olympus.pack import codes

_OTHER_NAMES = RENAMED_ACTIONS | {"agent": "subagent", "fetch": "webfetch"}
_LESSER_ACTIONS = ("models", "schedule")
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
            message = f"this rule can never apply: the later {last} matches all that it does. Put that one first"
            yield codes.RULE_SHADOWED.error(message, rule.file, rule.line)


def never_matching(rules: Sequence[Rule], whole: Sequence[Rule]) -> Iterator[Finding]:
    """Rules that nothing will match. It is a mere warning if `whole`, the agent's list, has the effect anyway."""
    for rule in rules:
        if mistake := _mistake(rule):
            problem, action, resource = mistake
            harmless = decide(whole, action, resource).effect == rule.effect
            report = codes.RULE_NEVER_MATCHES.warning if harmless else codes.RULE_NEVER_MATCHES.error
            yield report(f"this rule never applies: {problem}", rule.file, rule.line)
        elif rule.action in PATH_ACTIONS and rule.resource.startswith("**/") and rule.effect != "allow":
            at_top = rule.resource[3:].replace("*", "x")
            if not matches(at_top, rule.resource) and decide(whole, rule.action, at_top).effect == "allow":
                message = "a pattern that starts with **/ misses files at the top of the project. Add one without it"
                yield codes.RULE_NEVER_MATCHES.warning(message, rule.file, rule.line)


def unprovided(rules: Sequence[Rule]) -> Iterator[Finding]:
    """For a pack with no plugins: limits on actions that are not OpenCode's, nor named `server_tool` as MCP's are."""
    for rule in rules:
        known = rule.action in (*ACTIONS, *_LESSER_ACTIONS) or meant_action(rule.action)
        if rule.effect != "allow" and rule.action.isalnum() and not known:
            message = f"no tool of OpenCode's asks for `{rule.action}`, so this applies only to a plugin of the user's"
            yield codes.RULE_NEVER_MATCHES.warning(message, rule.file, rule.line)


def meant_action(action: str) -> str | None:
    """The action that a name which no tool asks for stands for."""
    if action in ACTIONS or not is_literal(action):
        return None
    near = misspelling_of(action, (*ACTIONS, *_OTHER_NAMES))
    return _OTHER_NAMES.get(near, near) if near else None


def _mistake(rule: Rule) -> tuple[str, str, str] | None:
    """What is wrong, and an action and a resource that the rule was meant for."""
    action, resource = rule.action, rule.resource
    if meant := meant_action(action):
        return f"no tool asks for `{action}`. Write `{meant}`", meant, resource
    # A file's name may have one inside. Before a pattern, it also makes the quotes a part of it.
    if "\xa0" in (resource if action == "shell" else resource[:1] + resource[-1:]):
        return (
            "the pattern has a no-break space. Type a plain space",
            action,
            resource.replace("\xa0", " ").strip(" '\""),
        )
    if action == "question" and not matches("*", resource):
        return 'the resource of a question is always "*"', action, "*"
    if action in (*PATH_ACTIONS, "subagent", "skill") and _CHOICE.search(resource):
        return "{a,b} is not expanded. Write one rule for each", action, _CHOICE.sub(r"\1", resource)
    if action in ("read", "edit") and resource.startswith(("./", ".\\")):
        return "paths have no leading ./ when they are matched. Remove it", action, resource[2:]
    if action == "edit" and resource.endswith("/"):
        return "a pattern is matched against files, not folders. End it with /*", action, f"{resource}x"
    return None
