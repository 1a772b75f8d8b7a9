"""OpenCode 1.x checks its whole configuration at once, and one value that it refuses stops everything."""

from __future__ import annotations

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes


def fatal(error: InputError, file: str) -> Finding:
    return codes.CONFIG_FATAL.error(f"OpenCode loads no agent at all: {error.problem}", file, error.line or 1)
