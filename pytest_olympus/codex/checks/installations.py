"""The installs that the checks of the `codex` suite share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.driver.installation import installed
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.codex.reader.subjects import is_external
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.runtimes.ahead import LARGEST
from pytest_olympus.runtimes.installations import Installations
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.runtime import Attach
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

_WITH_SERVERS = 4
"""Each thread may start every MCP server anew, so more checks at once than this may exhaust the memory."""


class CodexInstallations(Installations[CodexService, CodexContext]):
    def most_threads(self, scope: InstallScope) -> int:
        """How many checks that each need a thread may be played at once."""
        service = self._installation(scope)
        config = service.installed.config
        for name in config.enabled("mcp_servers"):
            if service.external == "run" or not is_external(config.get("mcp_servers", name)):
                return _WITH_SERVERS
        return LARGEST

    def _install(
        self, project: GitProject, home: Home, scope: InstallScope | None
    ) -> AbstractContextManager[CodexService]:
        return installed(self.pack, self.scratch, project, home, self.server, scope)

    @contextmanager
    def _open(
        self, installation: CodexService, scope: InstallScope, model: ScriptedModel, attach: Attach
    ) -> Iterator[CodexContext]:
        _ = installation.runs  # Codex starts here, before the threads of a batch need it
        # A hook may block a prompt or a command on purpose, and a check of something else would take that for a fault.
        with closing(CodexRuntime(installation, model, attach, trust_hooks=False)) as runtime:
            yield CodexContext(self.pack, runtime, scope)
