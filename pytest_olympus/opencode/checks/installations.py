"""The installs that the checks of the `opencode` suite share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.checks.plugin_code import may_watch_sessions
from pytest_olympus.opencode.driver.installation import Installation, installed
from pytest_olympus.opencode.driver.pool import ServicePool
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.installations import Installations
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.runtime import Attach
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject


class OpenCodeInstallations(Installations[Installation, OpenCodeContext]):
    def __init__(self, pack: Pack, scratch: Path, pool: ServicePool) -> None:
        super().__init__(pack, scratch, pool.server)
        self._pool = pool

    @contextmanager
    def _install(self, project: GitProject, home: Home, scope: InstallScope | None) -> Iterator[Installation]:
        with installed(self.pack, self.scratch, project, home, self._pool, scope) as installation:
            installation.private = True
            installation.tracks_changes = False
            yield installation

    @contextmanager
    def _open(
        self, installation: Installation, scope: InstallScope, model: ScriptedModel, attach: Attach
    ) -> Iterator[OpenCodeContext]:
        with closing(OpenCodeRuntime(installation, model, attach)) as runtime:
            yield OpenCodeContext(self.pack, runtime, scope)

    def _allows_batches(self, installation: Installation) -> bool:
        """A plugin that remembers the latest agent, say, would hold one agent to the rules of another."""
        return not may_watch_sessions(installation.pack, offline=installation.offline)

    def _tidy(self, installation: Installation) -> None:
        installation.service.recover()
        installation.service.shed_memory()
