"""Finds where two rule lists differ, and all that one decides under a pattern, by search over all text.

The patterns run side by side as one automaton. Texts that leave it in the same state cannot be told apart, so one
text for each state is a complete test.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.opencode.reader.permissions import ANY_HOME, LINE_2_ACTIONS, Decision, Rule, at_home, decide
from pytest_olympus.opencode.reader.wildcard import is_literal, matches, spellings

MAX_STEPS = 1_000_000

_State = frozenset[tuple[int, str]]
"""For each pattern that can still match, its index and the part of it that is left."""


class TooIntricate(Exception):
    """The patterns overlap in more ways than can be searched."""


class Witness(NamedTuple):
    action: str
    resource: str
    before: Decision
    after: Decision


class _Merged(NamedTuple):
    rule: Rule
    sides: tuple[int, ...]


def witnesses(before: Sequence[Rule], after: Sequence[Rule]) -> Iterator[Witness]:
    """An example for each action and each pair of deciding rules whose effects differ. May raise `TooIntricate`."""
    merged = _merge(before, after)
    for action in _actions([entry.rule.action for entry in merged]):
        relevant = [entry for entry in merged if matches(action, entry.rule.action)]
        found: dict[tuple[Rule, Rule], Witness] = {}
        for home in _homes(relevant):
            for text in _resources(relevant, home):
                # The longer text is tried first, since `src/x` reads better than `src/`.
                for resource in (f"{text}x", text) if text[-1:] in "/ " else (text,):
                    old, new = decide(before, action, resource, home), decide(after, action, resource, home)
                    if old.effect != new.effect:
                        found.setdefault((old.rule, new.rule), Witness(action, _shown(resource), old, new))
        yield from found.values()


def instances(pack: OpenCodePack, agent: str, action: str, resource: str) -> Iterator[tuple[str, str]]:
    """Of all that two patterns match, an action and a resource for each rule that can decide it for the agent.

    May raise `TooIntricate`.
    """
    rules = pack.roster[agent].permissions
    if is_literal(action):
        actions = [pack.own_name(action)]
    else:
        actions = [each for each in _actions([action, *(rule.action for rule in rules)]) if matches(each, action)]
    for each in actions:
        claim = at_home(each, resource)
        patterns = [at_home(rule.action, rule.resource) for rule in rules if matches(each, rule.action)]
        for text in _texts_under(each, claim, tuple(patterns), tuple(rule.resource for rule in pack.policies)):
            yield each, _shown(text)


@lru_cache(maxsize=1024)
def _texts_under(action: str, claim: str, rules: tuple[str, ...], policies: tuple[str, ...]) -> list[str]:
    """Texts that `claim` matches, for each pair of a deciding rule and a deciding policy."""
    # A policy is matched against `action:resource`, so the whole search is over such texts.
    prefix = f"{action}:"
    patterns = [prefix + claim, *(prefix + rule for rule in rules), *policies]
    last_rule = len(rules)

    def prune(state: _State) -> _State:
        if all(index for index, _ in state):
            return frozenset()
        floor = max((index for index, rest in state if rest == "*" and index <= last_rule), default=0)
        return frozenset(pair for pair in state if pair[0] == 0 or pair[0] >= floor)

    by_deciders: dict[tuple[int, int], str] = {}
    for text, matched in _explore(patterns, prune):
        if 0 not in matched:
            continue
        # A text that ends in a slash or is empty names no file, and stands for the longer ones in the same state.
        resource = text.removeprefix(prefix)
        longer = [f"{resource}x"] if resource[-1:] in "/ " else []
        for candidate in filter(None, (*longer, resource)):
            hits = [index for index, pattern in enumerate(patterns) if matches(prefix + candidate, pattern)]
            if 0 in hits:
                by_deciders.setdefault((max(index for index in hits if index <= last_rule), hits[-1]), candidate)
    return list(by_deciders.values())


def _actions(patterns: Sequence[str]) -> list[str]:
    """OpenCode's own actions, and a name for each other set of actions that the patterns tell apart."""
    every = list(dict.fromkeys((*LINE_2_ACTIONS.known, *patterns)))
    by_matches: dict[tuple[int, ...], str] = {}
    for text, matched in _explore(every, lambda state: state):
        if text:
            by_matches.setdefault(matched, text)
    return sorted(by_matches.values())


def _shown(resource: str) -> str:
    return "~" + resource.removeprefix(ANY_HOME) if resource.startswith(ANY_HOME) else resource


def _merge(before: Sequence[Rule], after: Sequence[Rule]) -> list[_Merged]:
    """Both lists as one, in order, with the side or sides that each rule is on."""
    merged: list[_Merged] = []
    matcher = SequenceMatcher(None, [rule[:3] for rule in before], [rule[:3] for rule in after], autojunk=False)
    for verdict, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if verdict == "equal":
            merged += (_Merged(rule, (0, 1)) for rule in after[new_start:new_end])
        else:
            merged += (_Merged(rule, (0,)) for rule in before[old_start:old_end])
            merged += (_Merged(rule, (1,)) for rule in after[new_start:new_end])
    return merged


def _homes(merged: list[_Merged]) -> list[str]:
    """The user's home may lie under any absolute pattern."""
    rules = [entry.rule for entry in merged]
    if all(at_home(rule.action, rule.resource) == rule.resource for rule in rules):
        return [ANY_HOME]
    absolute = (rule.resource.replace("*", "x").split("/") for rule in rules if rule.resource.startswith("/"))
    return [ANY_HOME, *sorted({"/".join(parts[:end]) for parts in absolute for end in (2, 3)})]


def _resources(merged: list[_Merged], home: str) -> Iterator[str]:
    """One text for each pair of deciding rules, among the texts that a changed rule matches."""

    def last_on_each_side(indexes: Sequence[int]) -> tuple[int, ...]:
        return tuple(max((index for index in indexes if side in merged[index].sides), default=-1) for side in (0, 1))

    def prune(state: _State) -> _State:
        # Once only a star is left of a pattern, no earlier rule on its side can decide.
        floors = last_on_each_side([index for index, rest in state if rest == "*"])
        alive = frozenset(pair for pair in state if any(pair[0] >= floors[side] for side in merged[pair[0]].sides))
        return alive if any(len(merged[index].sides) == 1 for index, _ in alive) else frozenset()

    seen = set()
    for text, matched in _explore([at_home(entry.rule.action, entry.rule.resource, home) for entry in merged], prune):
        deciders = last_on_each_side(matched)
        if deciders[0] != deciders[1] and deciders not in seen:
            seen.add(deciders)
            yield text


def _explore(patterns: Sequence[str], prune: Callable[[_State], _State]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The shortest text for each state, with the patterns that match it."""
    used = set("".join(patterns))
    other = next(char for char in chain("xqz0", map(chr, count(0xE0))) if char not in used)
    start = prune(_closed([(index, spelt) for index, pattern in enumerate(patterns) for spelt in spellings(pattern)]))
    # The first state may come again, after a text that is not empty.
    queue, seen, steps = deque([("", start)]), set[_State](), 0
    while queue:
        text, state = queue.popleft()
        yield text, tuple(sorted({index for index, rest in state if not rest}))
        on_any = [(index, rest if rest[0] == "*" else rest[1:]) for index, rest in state if rest[:1] in ("*", "?")]
        on_char: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for index, rest in state:
            if rest[:1] not in ("", "*", "?"):
                on_char[rest[0]].append((index, rest[1:]))
        for char in (other, *sorted(on_char)):
            moved = on_any + on_char[char]
            if (steps := steps + len(moved)) > MAX_STEPS:
                raise TooIntricate
            if (following := prune(_closed(moved))) and following not in seen:
                seen.add(following)
                queue.append((text + char, following))


def _closed(pairs: list[tuple[int, str]]) -> _State:
    """A star may also match nothing."""
    starred = [(index, rest.lstrip("*")) for index, rest in pairs if rest[:1] == "*"]
    plain = (pair for pair in pairs if pair[1][:1] != "*")
    return frozenset((*plain, *starred, *((index, f"*{rest}") for index, rest in starred)))
