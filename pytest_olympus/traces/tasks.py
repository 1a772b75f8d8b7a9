"""Follows each task from its delegation to its result. Positions are indexes into `Family.events`."""

from __future__ import annotations

import sys
from collections import defaultdict
from dataclasses import dataclass, field

from pytest_olympus.traces.model import Answer, Call, End, Family, Prompt, Result

NEVER = sys.maxsize


@dataclass(slots=True)
class Task:
    """One piece of work for a child: a delegation, a follow-up, or the entry of a command (which has no `call`).

    It is outstanding from `start` until `settled`, when its parent has the result or knows that there is none.
    """

    parent: str
    child: str | None
    agent: str | None
    start: int
    call: Call | None
    settled: int = NEVER
    prompt: Prompt | None = None
    answer: Answer | None = None
    end: End | None = None
    result: Result | None = None
    calls: list[Call] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.agent or "?"

    @property
    def lost(self) -> bool:
        """Whether the call went wrong, which by itself says nothing of the child."""
        return self.call is not None and self.call.execution in ("failed", "unknown")

    @property
    def succeeded(self) -> bool:
        return self.result is not None and not self.result.failed


def find_tasks(family: Family) -> list[Task]:
    """In start order. A delegation that is known not to have run is no task."""
    members = {member.id: member for member in family.members}
    tracker = _Tracker()
    for position, event in enumerate(family.events):
        member = members[event.member]
        if member.parent and member.id not in tracker.latest:
            tracker.begin(Task(member.parent, member.id, member.agent, position, None))
        if isinstance(event, Call):
            tracker.add_call(event, position)
        elif isinstance(event, Result):
            tracker.add_result(event, position)
        elif isinstance(event, End):
            tracker.add_end(event, position)
        elif isinstance(event, Prompt | Answer):
            tracker.add_message(event)
    return tracker.tasks


class _Tracker:
    """The tasks so far. Each mapping goes by the child's id."""

    def __init__(self) -> None:
        self.tasks: list[Task] = []
        self.latest: dict[str, Task] = {}
        self._running: dict[str, list[Task]] = defaultdict(list)
        self._ended: dict[str, list[Task]] = defaultdict(list)

    def begin(self, task: Task) -> None:
        self.tasks.append(task)
        if task.child:
            self._running[task.child].append(task)
            self.latest[task.child] = task

    def add_call(self, call: Call, position: int) -> None:
        if call.member in self.latest:
            self.latest[call.member].calls.append(call)
        if call.delegation and call.execution != "none":
            self.begin(Task(call.member, call.delegation.child, call.delegation.agent, position, call))

    def add_result(self, result: Result, position: int) -> None:
        for task in self._ended.pop(result.child, None) or self._running.pop(result.child, []):
            task.result = result
            task.settled = min(position, task.settled)

    def add_end(self, end: End, position: int) -> None:
        for task in self._running.pop(end.member, []):
            task.end = end
            self._ended[end.member].append(task)
            # A child that was stopped, or that failed with its call, leaves no result to collect.
            if end.outcome == "interrupted" or (end.outcome == "failed" and task.lost):
                task.settled = position

    def add_message(self, message: Prompt | Answer) -> None:
        """A task keeps its first prompt, and its last answer before the result."""
        task = self.latest.get(message.member)
        if task is None:
            return
        if isinstance(message, Prompt):
            task.prompt = task.prompt or message
        elif task.result is None:
            task.answer = message
