"""Starts OpenCode without a pack, for `pytest-olympus doctor`."""

from __future__ import annotations

from pathlib import Path

from pytest_olympus.opencode.driver.service import OpenCodeService
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.home import Home


def start(home: Home, folder: Path, server: ModelServer) -> str | None:
    OpenCodeService(home, server).stop()
    return None
