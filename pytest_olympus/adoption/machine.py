"""What this machine can really do. Each runtime is started without a pack, so a failure is the machine's."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from pytest_olympus.adapters import Adapter, adapters
from pytest_olympus.errors import NotRun, OlympusError
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.confinement.system import shortfall
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.mocks import try_mock
from pytest_olympus.sandbox.tools import check_tool


class Starter(Protocol):
    """A runtime's `doctor` module."""

    def start(self, home: Home, folder: Path, server: ModelServer) -> str | None:
        """Start the runtime as a check would, and stop it. Raises an `OlympusError` if it does not start.

        `folder` is disposable. Returns what the runtime cannot do on this host, if there is something.
        """


class Machine:
    """`examine` fills in the faults. `start_faults` goes by the runtime's name."""

    def __init__(self) -> None:
        self.start_faults: dict[str, OlympusError] = {}
        self.mock_fault: str | None = None

    def examine(self) -> Iterator[str]:
        """A line for each thing, as soon as it has been tried."""
        try:
            yield f"git {check_tool('git>=2')['git']}"
        except NotRun as missing:
            yield str(missing)
        yield self._try_mock()
        yield shortfall() or "installers are confined to their disposable folders"
        for adapter in adapters():
            yield self._try_runtime(adapter)

    def _try_mock(self) -> str:
        try:
            try_mock()
        except OlympusError as error:
            self.mock_fault = str(error)
        return self.mock_fault or "a mock runs"

    def _try_runtime(self, adapter: Adapter) -> str:
        program = adapter.program
        try:
            release = f"{program} {check_tool(program)[program]}"
        except NotRun as missing:
            return str(missing)
        try:
            with disposable_folder("doctor") as folder, ModelServer() as server:
                limit = adapter.doctor.start(Home.create(folder), folder, server)
        except OlympusError as error:
            self.start_faults[adapter.name] = error
            return f"{release} did not start: {error}"
        if limit:
            return f"{release} starts, but {limit}"
        return f"{release} starts"
