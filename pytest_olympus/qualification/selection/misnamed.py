"""Files in a pack's suites that hold tests, and that pytest passes over for their names."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from pytest_olympus.evidence.source import walk
from pytest_olympus.qualification.startup.validation import test_files

_TEST = re.compile(rb"^[ \t]*(async )?def test_\w*\(", re.MULTILINE)
_PROFILE_MARKER = re.compile(rb"\bmark\.(fast|full|runtime)\b")


def misnamed_test_files(suites: list[Path], items: list[pytest.Item]) -> Iterator[Path]:
    """Not those whose tests a collected file inherits or imports, nor a helper that has a `test_` function."""
    collected = {file for suite in suites for file in test_files(suite)}
    modules = {file for suite in suites for file in walk(suite) if file.suffix == ".py" and file.is_file()}
    for file in sorted(modules - collected):
        code = file.read_bytes()
        if file.name == "conftest.py" or not _TEST.search(code) or _defines_any(file, items):
            continue
        if _PROFILE_MARKER.search(code) or not _is_used(file, modules):
            yield file


def _defines_any(file: Path, items: list[pytest.Item]) -> bool:
    for item in items:
        code = getattr(inspect.unwrap(item.function), "__code__", None) if isinstance(item, pytest.Function) else None
        if code and code.co_filename == str(file):
            return True
    return False


def _is_used(file: Path, modules: set[Path]) -> bool:
    """Whether another module imports it, or names it as a script."""
    stem = re.escape(file.stem.encode(errors="replace"))
    use = re.compile(rb"^[ \t]*(from|import) .*\b%b\b|\b%b\.py\b" % (stem, stem), re.MULTILINE)
    return any(use.search(other.read_bytes()) for other in modules if other != file)
