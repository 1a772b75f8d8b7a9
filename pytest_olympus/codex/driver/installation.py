"""Installs a pack for Codex in a disposable project and home."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.installers.deploy import deployed_in_scope
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject


@contextmanager
def installed(
    pack: Pack, scratch: Path, project: GitProject, home: Home, server: ModelServer, scope: InstallScope | None = None
) -> Iterator[CodexService]:
    """Install the pack, by its own installer if it has one, in `scope` or else in its usual one."""
    with (
        deployed_in_scope(pack, scratch, project.path, home, "codex", scope),
        CodexService(project, home, server, pack.setup.config) as service,
    ):
        yield service
