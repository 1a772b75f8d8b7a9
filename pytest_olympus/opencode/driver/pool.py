"""Keeps one warm service from test to test, for as long as nothing of a test stays behind in it.

Each test has its own project, so no saved approval crosses, and its sessions are deleted. A service is not shared again
after a restart or a write to its home, or if a process is left running or it has grown past `MOST_MEMORY`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from pytest_olympus.opencode.driver.service import OpenCodeService
from pytest_olympus.opencode.driver.wiring import Wiring
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.snapshot import snapshot

# OpenCode's own storage, which it keeps apart by project.
_STORAGE = (".local/share/opencode", ".local/state/opencode", ".cache")


class ServicePool:
    def __init__(self, server: ModelServer) -> None:
        self.server = server
        self._warm: tuple[OpenCodeService, ExitStack] | None = None

    @contextmanager
    def lend(self, wiring: Wiring) -> Iterator[OpenCodeService]:
        """A service whose home is empty. The borrower evicts what it loads."""
        if self._warm and (self._warm[0].wiring != wiring or not self._warm[0].alive):
            self.close()
        (service, owned), self._warm = self._warm or self._start(wiring), None
        with owned:
            home = snapshot(service.home.path, _STORAGE)
            yield service
            untouched = snapshot(service.home.path, _STORAGE) == home
            if untouched and not service.crashed and service.is_alone():
                service.shed_memory()
                self.close()
                self._warm = service, owned.pop_all()

    def close(self) -> None:
        if self._warm:
            (_, owned), self._warm = self._warm, None
            owned.close()

    def _start(self, wiring: Wiring) -> tuple[OpenCodeService, ExitStack]:
        with ExitStack() as owned:
            folder = owned.enter_context(disposable_folder("opencode"))
            return owned.enter_context(OpenCodeService(Home.create(folder), self.server, wiring)), owned.pop_all()
