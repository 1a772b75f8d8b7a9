"""What a live trial asks of a runtime. Each runtime's package has such a `LiveDriver`, in `live.py`."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from pytest_olympus.errors import NotRun

if TYPE_CHECKING:
    from pytest_olympus.live.cases import Case
    from pytest_olympus.pack.model import Pack
    from pytest_olympus.runtimes.model import ScriptedModel
    from pytest_olympus.runtimes.run import Run
    from pytest_olympus.runtimes.server import ModelServer
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.project import GitProject

READABLE_HINT = "If it works in RUNTIME, list what it reads under `live.readable`"


@dataclass(frozen=True)
class TrialSite:
    """Where one trial runs. The pack is installed there, and the runtime must run under `home.confinement`."""

    pack: Pack
    project: GitProject
    home: Home
    server: ModelServer
    model: ScriptedModel


class LiveDriver(Protocol):
    TYPICAL_TOKENS: int
    """What a short trial with one child costs, for the estimate."""

    def objection(self, case: Case, pack: Pack) -> str | None:
        """Why this runtime cannot begin the case as it is written."""

    def external(self, pack: Pack) -> list[str]:
        """The parts that need the network, which are switched off unless olympus.yaml has `external: run`."""

    def require_tools(self, pack: Pack) -> None:
        """Raise NotRun if one of the runtime's own tools needs a program that is not there."""

    def started(self, site: TrialSite, case: Case, model: str | None) -> AbstractContextManager[Run]:
        """Start the runtime and send the case's prompt. `model` is the one that will answer every request, if any.

        Raises NotRun first if the model would lack a tool that it has for the pack's users, and at the block's end if
        a hook has failed.
        """

    def delegates(self, pack: Pack) -> Mapping[str, str]:
        """The description of each role that the default root may choose to call."""

    def root(self, pack: Pack) -> str:
        """What a route calls the default root."""

    def bundled_bubblewrap(self) -> Path | None:
        """The copy that came with the installed runtime, if any did."""


def require_working(failed: Mapping[str, str | None]) -> None:
    """`failed` has the error of each MCP server or plugin that did not start."""
    if failed:
        name, error = next(iter(failed.items()))
        raise NotRun(
            f"{name} did not start in the trial ({error}), so the model would choose without it. {READABLE_HINT}"
        )


def keep_nothing(name: str, data: Any) -> None:
    """For a driver's `attach`. A trial keeps its family itself."""
