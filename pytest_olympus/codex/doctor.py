"""Starts Codex without a pack, for `pytest-olympus doctor`."""

from __future__ import annotations

from pathlib import Path

from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.pack.config.model import Config
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject


def start(home: Home, folder: Path, server: ModelServer) -> str | None:
    project = GitProject.create(folder / "project", env=home.env)
    with CodexService(project, home, server, Config()) as service:
        if service.sandbox_fault:
            return f"its sandbox does not work, so checks of a sandbox would be NOT RUN: {service.sandbox_fault}"
    return None
