"""The installs that the checks of the `codex` suite share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.driver.installation import installed
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.runtimes.installations import Installations
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.runtime import Attach
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject


class CodexInstallations(Installations[CodexService, CodexContext]):
    def _install(
        self, project: GitProject, home: Home, scope: InstallScope | None
    ) -> AbstractContextManager[CodexService]:
        return installed(self.pack, self.scratch, project, home, self.server, scope)

    @contextmanager
    def _open(
        self, installation: CodexService, scope: InstallScope, model: ScriptedModel, attach: Attach
    ) -> Iterator[CodexContext]:
        # A hook may block a prompt or a command on purpose, and a check of something else would take that for a fault.
        with closing(CodexRuntime(installation, model, attach, trust_hooks=False)) as runtime:
            yield CodexContext(self.pack, runtime, scope)
