"""What a test can ask of any real runtime. Each driver adds what only its own runtime has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from itertools import count
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.run import Run
from pytest_olympus.runtimes.steps import PROMPT, Step
from pytest_olympus.traces.artifact import artifact_name, encode_family

if TYPE_CHECKING:
    from pytest_olympus.evidence.record import ContextCost
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.project import GitProject
    from pytest_olympus.traces.model import Family

Attach = Callable[[str, object], None]
"""Keeps an artifact, under a name, as evidence of the running check."""

RunT = TypeVar("RunT", bound=Run)


class Runtime(ABC, Generic[RunT]):
    """A real runtime on an install of the pack, answered by `model`, for the length of one test.

    It starts at the first call that needs it, so a test can first add files to `project` or `home`.
    """

    title: ClassVar[str]
    """The runtime's name as messages spell it."""

    def __init__(self, model: ScriptedModel, attach: Attach) -> None:
        self.model, self._attach = model, attach
        self._family_numbers = count(1)
        self._runs: list[RunT] = []
        model.joiners[self.title] = self._join_launched

    @property
    @abstractmethod
    def project(self) -> GitProject:
        """Where the sessions run."""

    @property
    @abstractmethod
    def home(self) -> Home:
        """The disposable home."""

    @property
    @abstractmethod
    def env(self) -> Mapping[str, str]:
        """A whole child environment, in which a launcher of the pack's reaches this runtime and the scripted model."""

    @property
    @abstractmethod
    def version(self) -> str:
        """The version that the running program reports."""

    @property
    def placeholders(self) -> Mapping[str, str]:
        """What a launcher needs besides `env`, by the name that it has in a `checks` entry."""
        return {}

    @abstractmethod
    def session(self) -> RunT:
        """A new root session that has not been prompted."""

    @abstractmethod
    def start(self, *steps: Step, prompt: str = PROMPT) -> RunT:
        """Prompt a new root session, which follows `steps`."""

    @abstractmethod
    def close(self) -> None:
        """End this test's sessions, so that the program can serve another test."""

    @abstractmethod
    def _join_launched(self, session: str, timeout: float) -> Family:
        """As `Run.join`, for a root session that a launcher started."""

    def keep_cost(self, cost: ContextCost) -> None:
        """Put it in the record of the running check."""
        self._attach("context", cost)

    def keep_family(self, family: Family) -> None:
        """Put it in the evidence of the running check. `join` does so for this runtime's own families."""
        self._attach(artifact_name(next(self._family_numbers)), encode_family(family))
