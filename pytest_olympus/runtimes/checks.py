"""What the standard checks of every runtime share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.batch import Share
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.run import AnswerAsk, PendingAsk
from pytest_olympus.runtimes.runtime import Runtime
from pytest_olympus.runtimes.steps import Step, repeat, say
from pytest_olympus.traces.model import Family

DONE = repeat(say("Done."))

RuntimeT = TypeVar("RuntimeT", bound=Runtime[Any])


@dataclass
class CheckContext(ABC, Generic[RuntimeT]):
    """What one check works with: the pack's source, and a runtime on its install in one scope.

    An installer may rewrite files, so a check judges what is installed. Its findings name the source where they can.
    """

    pack: Pack
    runtime: RuntimeT
    scope: InstallScope = "project"
    share: Share | None = None
    """Set while the check is played in a batch, beside others."""

    @property
    def release(self) -> str:
        """The runtime's name and version, for a message."""
        return f"{self.runtime.title} {self.runtime.version}"

    @property
    def folder(self) -> Path:
        """The project's folder."""
        return self.runtime.project.path

    @abstractmethod
    def run_as(self, agent: str | None, *steps: Step, on_ask: AnswerAsk | None = None) -> Family:
        """Have `agent` follow `steps`, reached as a user would reach it. None stands for the default root agent.

        Requests for permission go to `on_ask`, or else are approved. Steps may go unused.
        """

    def requests(self, family: Family, agent: str) -> list[Request]:
        """What the model received from `agent` in this family."""
        sessions = {member.id for member in family.members}
        return [request for request in self.runtime.model.requests_of(agent) if request.session in sessions]


def approve(ask: PendingAsk) -> None:
    ask.approve()


def optional(*steps: Step) -> Step:
    """Steps that may go unused: an agent that never runs is a finding, which says more than an unused step."""
    left = list(steps)
    return repeat(lambda _: left.pop(0) if left else DONE.step)


def contains(sent: str, text: str) -> bool:
    """Whether `text` is in what was sent, whatever became of its line ends and margins."""
    return " ".join(text.split()) in " ".join(sent.split())


def all_of(checks: Iterable[Iterator[Finding]]) -> Iterator[Finding]:
    """A check that is NOT RUN makes the whole so, but only after every other one has been tried."""
    untried = None
    for check in checks:
        try:
            yield from check
        except NotRun as reason:
            untried = reason
    if untried:
        raise untried
