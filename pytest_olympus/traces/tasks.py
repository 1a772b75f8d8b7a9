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
    tasks: list[Task] = []
    running: dict[str, list[Task]] = defaultdict(list)
    ended: dict[str, list[Task]] = defaultdict(list)
    latest: dict[str, Task] = {}

    def begin(task: Task) -> None:
        tasks.append(task)
        if task.child:
            running[task.child].append(task)
            latest[task.child] = task

    for position, event in enumerate(family.events):
        member = members[event.member]
        if member.parent and member.id not in latest:
            begin(Task(member.parent, member.id, member.agent, position, None))
        current = latest.get(member.id)
        if isinstance(event, Call):
            if current:
                current.calls.append(event)
            if event.delegation and event.execution != "none":
                begin(Task(member.id, event.delegation.child, event.delegation.agent, position, event))
        elif isinstance(event, Result):
            for task in ended.pop(event.child, None) or running.pop(event.child, []):
                task.result, task.settled = event, min(position, task.settled)
        elif current is None:
            continue
        elif isinstance(event, Prompt):
            current.prompt = current.prompt or event
        elif isinstance(event, Answer) and current.result is None:
            current.answer = event
        elif isinstance(event, End):
            for task in running.pop(member.id, []):
                task.end = event
                ended[member.id].append(task)
                # A child that was stopped, or that failed with its call, leaves no result to collect.
                if event.outcome == "interrupted" or (event.outcome == "failed" and task.lost):
                    task.settled = position
    return tasks
