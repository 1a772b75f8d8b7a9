"""Makes work that OpenCode itself puts in the background read like the same work in the foreground.

From 2.3 every child runs there, and later so does a command past its timeout. An agent can then wait only by ending its
turn, and a child reports each time that it does so. `calls` names such work, each by its session and its call's id.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from pytest_olympus.traces.model import Answer, Call, End, Exit, Family, Prompt, Result

CallKey = tuple[str, str]


@dataclass
class _Task:
    """How often a child has ended a turn, and has reported, since it was last given a task."""

    turns: int = 0
    reports: int = 0
    latest: Result | None = None


def drop_interim_reports(family: Family, calls: set[CallKey]) -> None:
    """A child's result is the report of its last turn. Two reports of one turn both stay, for the rules to find."""
    children = set()
    for call in family.calls:
        if call.delegation and (call.member, call.id) in calls:
            children.add(call.delegation.child)
    tasks: dict[str, _Task] = defaultdict(_Task)
    interim: set[int] = set()
    for event in family.events:
        if isinstance(event, Prompt):
            tasks[event.member] = _Task()
        elif isinstance(event, End) and event.member in children:
            task = tasks[event.member]
            task.turns += 1
            if task.latest:
                interim.add(id(task.latest))
        elif isinstance(event, Result) and tasks[event.child].turns:
            task = tasks[event.child]
            task.reports += 1
            if task.latest and task.reports <= task.turns:
                interim.add(id(task.latest))
            task.latest = event
    family.events = [event for event in family.events if id(event) not in interim]


def mark_waiting(family: Family, calls: set[CallKey]) -> None:
    """An answer only waits if OpenCode put all of its agent's open work in the background, and a later one follows."""
    open_work: dict[str, dict[str, bool]] = defaultdict(dict)
    unfinished: dict[str, Answer] = {}
    for event in family.events:
        imposed = open_work[event.member]
        if isinstance(event, Call) and event.background:
            imposed[event.id] = (event.member, event.id) in calls
        elif isinstance(event, Call) and event.delegation and event.delegation.child and event.execution == "completed":
            imposed[event.delegation.child] = (event.member, event.id) in calls
        elif isinstance(event, Exit):
            imposed.pop(event.call, None)
        elif isinstance(event, Result):
            imposed.pop(event.child, None)
        elif isinstance(event, Answer):
            if earlier := unfinished.pop(event.member, None):
                earlier.waiting = True
            if imposed and all(imposed.values()):
                unfinished[event.member] = event
