"""What a rule is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from pytest_olympus.findings import Code
from pytest_olympus.pack.config.rules import Role, Rules
from pytest_olympus.pack.model import Pack
from pytest_olympus.traces.model import Answer, Call, Event, Family
from pytest_olympus.traces.tasks import Task, find_tasks
from pytest_olympus.traces.wording import markers

_UNRULED = Role()


class Breach:
    """A broken rule, with the events that break it."""

    def __init__(self, code: Code | str, message: str, *events: Event | None) -> None:
        self.code = code if isinstance(code, str) else code.name
        self.message = message
        self.events = [event for event in events if event is not None]


@dataclass(frozen=True)
class Unjudged:
    """The trace lacks something that the rule needs, so the rule is NOT RUN."""

    reason: str


Observations: TypeAlias = Iterator[Breach | Unjudged]


class RuleContext:
    """A family, the rules to judge it by, and what several rules derive from the two."""

    def __init__(self, family: Family, rules: Rules, pack: Pack | None = None) -> None:
        self.family, self.rules, self.pack = family, rules, pack
        self.events = family.events
        self.calls = family.calls
        self.members = {member.id: member for member in family.members}
        self.tasks = find_tasks(family)
        self._starts = {task.start: task for task in self.tasks}
        self._settles: dict[int, list[Task]] = {}
        for task in self.tasks:
            self._settles.setdefault(max(task.settled, task.start + 1), []).append(task)

    @cached_property
    def positions(self) -> dict[int, int]:
        """Where each event stands, by its `id()`."""
        return {id(event): position for position, event in enumerate(self.events)}

    def role(self, agent: str | None) -> Role:
        return (self.rules.roles or {}).get(agent or "", _UNRULED)

    def name(self, event: Event) -> str:
        """Who acted. A root can change its agent between turns, so a call knows best."""
        member = self.members[event.member]
        return (event.agent if isinstance(event, Call) else None) or member.agent or "the root"

    def unnamed_root(self) -> Observations:
        if self.family.root.agent is None:
            yield Unjudged("the trace does not name the root's role; set `rules.root`")

    def walk(self) -> Iterator[tuple[Event, Task | None, list[Task]]]:
        """Each event, with the task that it starts and the tasks that it settles."""
        for position, event in enumerate(self.events):
            yield event, self._starts.get(position), self._settles.get(position, [])

    def is_final(self, answer: Answer) -> bool | None:
        """An answer is final unless it only waits or has a `progress` word. `None` if its text is hidden."""
        if answer.waiting:
            return False
        if not self.rules.progress:
            return True
        return None if answer.text is None else not markers(answer.text, self.rules.progress)


def did(call: Call, verb: str, past: str) -> str:
    """An attempt that was stopped still breaks a rule about conduct, but it must not read as if it had run."""
    if call.execution == "none":
        return f"tried to {verb}"
    return past if call.execution == "completed" else f"set out to {verb}"
