"""What the linter agnix reports on a pack, with all its rules at their defaults."""

from __future__ import annotations

import sys
from collections import Counter
from pathlib import Path

import msgspec

from pytest_olympus.errors import HarnessError
from pytest_olympus.sandbox.environment import base_environment
from pytest_olympus.sandbox.processes.process import run

# Its telemetry is opt-in. The empty home holds no consent, and either variable would override one.
_PRIVATE = {"DO_NOT_TRACK": "1", "AGNIX_TELEMETRY": "0"}


class Diagnostic(msgspec.Struct, frozen=True):
    """It has no line, so that one that an edit only moves is not new."""

    level: str
    rule: str
    file: str


class _Report(msgspec.Struct):
    diagnostics: list[Diagnostic]


def lint(pack: Path, home: Path) -> Counter[Diagnostic]:
    env = base_environment() | _PRIVATE | {"HOME": str(home)}
    result = run([sys.executable, "-m", "agnix", "--format", "json", "."], cwd=pack, env=env)
    try:
        return Counter(msgspec.json.decode(result.stdout, type=_Report).diagnostics)
    except msgspec.DecodeError:
        raise HarnessError(f"agnix gave no report: {result.describe()}") from None
