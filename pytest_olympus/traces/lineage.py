"""Picks one family out of a set of sessions, and joins its members' events."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from pytest_olympus.errors import InputError
from pytest_olympus.traces.model import Call, Family, Prompt, named_child

MAX_FILE_BYTES = 512 * 1024 * 1024


def descendants(parents: Mapping[str, str | None], root: str | None, source: object) -> list[str]:
    """The root's id and those below it, parents first. With no `root` given there must be only one."""
    if root is None:
        roots = [session for session, parent in parents.items() if parent is None]
        if not roots:
            raise InputError("no root session is among the sessions; add it", source)
        if len(roots) > 1:
            last = ", ".join(roots[-5:])
            raise InputError(f"holds {len(roots)} root sessions; choose one, such as {last}", source)
        root = roots[0]
    if root not in parents:
        raise InputError(f"holds no session {root!r}", source)
    if parents[root] is not None:
        raise InputError(f"{root} is a child of {parents[root]}; choose the root session", source)
    children = defaultdict(list)
    for session, parent in parents.items():
        children[parent].append(session)
    found = [root]
    for session in found:
        found += children[session]
    return found


def link(family: Family) -> Family:
    """Fill in what calls and members show of each other, and note each child that is named but absent."""
    members = {member.id: member for member in family.members}
    started: dict[str, int] = {}
    absent: dict[str, None] = {}
    waiting: set[str] = set()
    for index, event in enumerate(family.events):
        named = named_child(event)
        if isinstance(event, Call) and event.delegation and named in members:
            event.delegation.agent = members[named].agent
            if event.execution == "completed":
                waiting.add(named)
            if not event.delegation.follow_up:
                members[named].entry = "delegation"
        if named and named not in members:
            absent[named] = None
        started.setdefault(named or event.member, index)
        waiting.discard(event.member)
    # A record that stops between two of a child's turns looks finished, but for the task that it never took up.
    for child in waiting:
        if members[child].state != "inconsistent":
            members[child].state = "unconfirmed"
    family.gaps += [f"the session {child} is named by its parent but is missing" for child in absent]
    family.gaps += _late_tasks(family)
    family.members[1:] = sorted(family.children, key=lambda member: started.get(member.id, len(family.events)))
    return family


def _late_tasks(family: Family) -> Iterator[str]:
    """A child's task with no call shows that the parent's record was cut, if it comes after that record's end.

    An earlier one may be the user's own prompt to the child.
    """
    unasked: Counter[str | None] = Counter()
    prompted: dict[str, int] = {}
    last: dict[str | None, int] = {}
    for event in family.events:
        last[event.member] = event.at
        if isinstance(event, Prompt):
            unasked[event.member] += 1
            prompted[event.member] = event.at
        elif isinstance(event, Call) and event.delegation:
            unasked[event.delegation.child] -= 1
    for child in family.children:
        if child.entry == "delegation" and unasked[child.id] > 0 and prompted[child.id] > last.get(child.parent, 0):
            yield f"{child.name} got a task after its parent's record ends"
