"""Follows each delegation through the histories that Codex sends: did it reach a child, and has its result come?"""

from __future__ import annotations

import re
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pytest_olympus.errors import PackFault
from pytest_olympus.runtimes.dialect import Child, Item
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.request import strings_in
from pytest_olympus.runtimes.steps import DEADLINE

RESULT_DEADLINE = DEADLINE / 2

_NOTICE = re.compile(r'<subagent_notification>\s*\{"agent_path":"([^"]+)"')
_AGENT_ID = re.compile(r'"agent_id":"([^"]+)"')


@dataclass
class Task:
    """One spawn or follow-up. It is `heard` once the child's model has been sent its prompt."""

    child: Child
    call: str
    name: str
    role: str | None
    v2: bool
    again: bool
    session: str | None = None
    heard: bool = False
    refusal: str | None = None
    answered: bool = False
    wait: str | None = None
    _ended: float | None = None

    def expect_result(self, child_is_idle: bool) -> None:
        """A result that is not found long after the child's end has a form that we do not know."""
        self._ended = (self._ended or time.monotonic()) if child_is_idle else None
        if self._ended and time.monotonic() - self._ended > RESULT_DEADLINE:
            raise LookupError(f"{self.role or 'a child'} has ended, but its parent's history shows no result")

    def wait_until_heard(self) -> None:
        """In the first protocol, a wait that comes before a follow-up has begun returns the earlier result."""
        if self.again and not notifier.wait_until(lambda: self.heard, DEADLINE):
            raise PackFault(f"The follow-up did not reach {self.role} within {DEADLINE:g} s.")

    def read(self, history: Sequence[Item]) -> None:
        """Update it from its parent's history, from which a compaction may have removed the call."""
        at = max((index for index, item in enumerate(history) if item.get("call_id") == self.call), default=-1)
        if at >= 0 and history[at]["type"].endswith("call_output"):
            output = "\n".join(strings_in(history[at]["output"]))
            accepted = ('"task_name"', '"agent_id"', '"submission_id"')
            if output and not any(mark in output for mark in accepted):
                self.refusal = output.rpartition("Script error:")[2].strip()
            elif spawned := _AGENT_ID.search(output):
                self.session = spawned[1]
        self.answered = self.answered or any(map(self._is_result, history[at + 1 :]))

    def _is_result(self, item: Item) -> bool:
        notice = _NOTICE.match(_text(item)) if item.get("role") == "user" else None
        # Under a parent of the second protocol, Codex 0.147 gives this notice for a child that may not spawn.
        if self.v2 and notice:
            return notice[1].endswith(f"/{self.name}")
        if self.v2:
            is_its = item["type"] == "agent_message" and item["author"].endswith(f"/{self.name}")
            return bool(is_its) and str(item["content"][0]["text"]).startswith("Message Type: FINAL_ANSWER")
        if self.again:
            return "output" in item and item["call_id"] == self.wait and '"timed_out":false' in _text(item)
        # The notice follows the wait's own result, and would cost the parent one more request if it came later.
        return notice is not None and notice[1] == self.session


class Tasks:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_parent: defaultdict[str, list[Task]] = defaultdict(list)
        self._first: dict[str, Task] = {}

    def add(self, task: Task) -> None:
        task.session = task.child.session
        self._by_parent[task.child.parent].append(task)

    def of(self, parent: str) -> list[Task]:
        return list(self._by_parent[parent])

    def name_of(self, session: str) -> str:
        return self._first[session].name if session in self._first else session

    def hear(self, session: str, parent: str, history: Sequence[Item]) -> str | None:
        """Note a child's request, and give the role that it was spawned as. No part of a request names that."""
        with self._lock:
            given = [item for item in history if item["type"] == "agent_message" or item.get("role") == "user"]
            for task in self.of(parent):
                is_new = not task.again and session not in self._first
                is_its = task.session == session or (task.session is None and is_new)
                if is_its and not task.heard and task.refusal is None and any(_carries(i, task) for i in given):
                    task.session, task.heard = session, True
                    self._first.setdefault(session, task)
            return self._first[session].role if session in self._first else None

    def awaited(self, parent: str, history: Sequence[Item]) -> list[Task]:
        """The parent's foreground tasks whose results its history does not hold yet."""
        tasks = [task for task in self.of(parent) if not task.answered and task.refusal is None]
        for task in tasks:
            task.read(history)
        return [task for task in tasks if not (task.answered or task.refusal or task.child.background)]


def _carries(item: Item, task: Task) -> bool:
    addressed = not task.v2 or item.get("recipient", "").endswith(f"/{task.name}")
    return addressed and any(text.endswith(task.child.prompt) for text in strings_in(item["content"]))


def _text(item: Item) -> str:
    return "\n".join(strings_in(item))
