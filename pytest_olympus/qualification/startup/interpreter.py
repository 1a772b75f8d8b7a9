"""Settings of Python itself that would falsify a verdict, or run code that nobody asked for."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.pack.config.setup import Setup

_SAFE_PATH, _SET_BY_US = "PYTHONSAFEPATH", "pytest-olympus"


def require_asserts(setup: Setup) -> None:
    """pytest keeps only the asserts that it rewrites: none with `--assert=plain`, and none in a test's helpers."""
    if sys.flags.optimize and setup.config.suites:
        raise InputError(
            "Python would leave out the `assert` statements of the pack's suites, so a failing test could pass; "
            "unset PYTHONOPTIMIZE, and do not give -O"
        )


@contextmanager
def sparing_bytecode(tracked: Iterable[str]) -> Iterator[None]:
    """If Git tracks a `__pycache__`, neither this Python nor its workers write bytecode, which would change it."""
    with pytest.MonkeyPatch.context() as patch:
        if any("__pycache__/" in name for name in tracked):
            patch.setattr(sys, "dont_write_bytecode", True)
            patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        yield


def keep_folder_off_workers_path(config: pytest.Config) -> None:
    """An xdist worker starts as `python -c`, which would import a `socket.py` of the pack's in place of Python's."""
    if not os.environ.get(_SAFE_PATH):
        os.environ[_SAFE_PATH] = _SET_BY_US
        config.add_cleanup(restore_script_paths)


def restore_script_paths() -> None:
    """Once a worker has started, the scripts that its tests run must find the modules beside them as usual."""
    if os.environ.get(_SAFE_PATH) == _SET_BY_US:
        del os.environ[_SAFE_PATH]
