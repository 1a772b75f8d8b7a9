"""Installs a pack for Codex in a disposable project and home."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.installers.deploy import deployed
from pytest_olympus.pack.config.installer import Scope
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.codex.service import CodexService
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject


@contextmanager
def installed(
    pack: Pack, scratch: Path, project: GitProject, home: Home, server: ModelServer, scope: Scope | None = None
) -> Iterator[CodexService]:
    """Install the pack, by its own installer if it has one, in `scope` or else in its usual one."""
    if scope not in (None, "project", "global"):
        raise PackFault(f'A scope is "project" or "global", not {scope!r}.')
    with deployed(pack, scratch, project.path, home, "codex", scope) as installers:
        copied_to = "global" if all(file.scope == "home" for file in pack.files) else "project"
        if not installers and scope not in (None, copied_to):
            raise NotRun(f"no installer that can run here puts the pack in Codex's {scope} scope")
        with CodexService(project, home, server, pack.setup.config) as service:
            yield service
