"""What a runtime must do so that the author's expectations can be played on it."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Code
from pytest_olympus.runtimes.checks import CheckContext
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.run import AnswerAsk, PendingAsk
from pytest_olympus.runtimes.stand_ins import McpFilter, StandIns
from pytest_olympus.runtimes.steps import Step
from pytest_olympus.traces.crashes import is_crash
from pytest_olympus.traces.model import Call, Family

# How a script fails when a rule has taken its tool away.
_NO_SUCH_TOOL = re.compile(r"TypeError: tools\.\w+ is not a function")


@dataclass
class Attempt:
    """What came of an agent's steps. `calls` are its own, and `output` is all that they gave back."""

    family: Family
    calls: list[Call]
    output: str
    asked: bool
    has_child: bool


class Player(ABC):
    """Plays steps with all of the pack's guards in force: rules, hooks and plugins."""

    runtime_name: str
    code: Code
    """For an expectation that is false."""

    def __init__(self, context: CheckContext[Any]) -> None:
        self.context = context

    @abstractmethod
    def run(self, agent: str | None, steps: Sequence[Step], on_ask: AnswerAsk) -> Family:
        """Have `agent` follow `steps`. None stands for the default root agent."""

    @abstractmethod
    def agents(self) -> list[str]:
        """The agents that the runtime has."""

    @abstractmethod
    def skill_text(self, name: str) -> str | None:
        """None if the runtime has no such skill."""

    @abstractmethod
    def mcp_tools(self, server: str, sought: str) -> list[str] | None:
        """A server's tools, with `sought` if it has that one, whatever the rules say. None if there is no such server.

        Raises `NotRun` for one that is not running.
        """

    @abstractmethod
    def filtering(self, server: str, mcp_filter: McpFilter) -> AbstractContextManager[None]:
        """For the block, the MCP server stands behind the filter, if it is one that a command starts."""

    @abstractmethod
    def is_refusal(self, error: str | None) -> bool:
        """Whether it was a guard that failed an MCP call which did not reach its server."""

    @abstractmethod
    def shell_step(self, command: str, stand_ins: StandIns) -> Step:
        """A step of the next run, whose shell finds only the stand-ins. Raises `NotRun` unless that is proved."""

    @abstractmethod
    def absent_guards(self) -> list[str]:
        """The parts of the pack that could stop an action, but are switched off here."""

    @abstractmethod
    def files_changed(self, paths: Sequence[Path]) -> None:
        """These files were changed and have been put back."""

    def attempt(self, agent: str | None, *steps: Step, answer: Callable[[PendingAsk], None]) -> Attempt:
        """Requests for permission go to `answer`, less those on the way to the agent, which are approved."""
        session: str | None = None
        asked = False

        def first(request: Request) -> Step:
            nonlocal session
            session = request.session
            return steps[0]

        def on_ask(ask: PendingAsk) -> None:
            nonlocal asked
            if session is None:
                ask.approve()
            else:
                asked = asked or ask.session == session
                answer(ask)

        family = self.run(agent, (first, *steps[1:]), on_ask)
        calls = [call for call in family.calls if call.member == session]
        if not calls:
            why = next((call.error for call in family.calls if call.error), "it gave no reason")
            raise NotRun(f"{self.context.release} did not let {agent or 'the root agent'} make a call: {why}")
        requests = [each for each in self.context.runtime.model.requests if each.session == session]
        has_child = any(member.parent == session for member in family.members)
        return Attempt(family, calls, "\n".join(requests[-1].results), asked, has_child)

    def require_fair_try(self, family: Family) -> None:
        """Raises `NotRun` if a write may have come to nothing through a mishap, and not through a guard."""
        for call in family.calls:
            require_no_crash(call)
            if call.action in ("edit", "shell") and call.execution not in ("none", "completed"):
                raise NotRun(f"A call of `{call.tool}` failed, but nothing is seen to have refused it: {call.error}")
        for child in family.children:
            if not any(call.member == child.id for call in family.calls):
                raise NotRun(f"{self.context.release} started {child.agent!r}, but it made no call.")

    @contextmanager
    def putting_back(self, paths: Sequence[Path]) -> Iterator[list[Path]]:
        """After the block, the list holds the paths that changed, and they are as they were."""
        before = {path: _content(path) for path in paths}
        new_folders = {folder for path in paths for folder in path.parents if not folder.exists()}
        changed: list[Path] = []
        try:
            yield changed
        finally:
            for path, content in before.items():
                if _content(path) == content:
                    continue
                changed.append(path)
                if content is None:
                    path.unlink()
                else:
                    path.write_bytes(content)
            for folder in sorted(new_folders, reverse=True):
                if folder.is_dir() and not any(folder.iterdir()):
                    folder.rmdir()
            self.files_changed(changed)


def require_no_crash(call: Call) -> None:
    words = " ".join((call.error or "").split())[:300]
    if call.error and is_crash(call.error) and not _NO_SUCH_TOOL.match(words):
        raise NotRun(f"A hook or a plugin crashed, which stopped the action but is no guard: {words}")


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
