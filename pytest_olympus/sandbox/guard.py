"""Keeps a check that must not use a real runtime from finding one on PATH."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_olympus.adapters import programs
from pytest_olympus.sandbox.environment import unmocked_path
from pytest_olympus.sandbox.mocks import Mocks


class Guard:
    """Refusing shims of this process's own, below `folder`. `mocks.verify()` raises PackFault if one was called."""

    def __init__(self, folder: Path) -> None:
        self.mocks = Mocks(folder / f"guard-{os.getpid()}")
        for name in programs():
            refusal = (
                f"a FAST or FULL check may not run the real {name}; "
                "mark it @pytest.mark.runtime (for a command check, `profile: RUNTIME`), or use a mock"
            )
            self.mocks.add(name, refusal)

    @contextmanager
    def on_path(self) -> Iterator[None]:
        os.environ["PATH"] = self.mocks.first_on(os.environ.get("PATH", os.defpath))
        try:
            yield
        finally:
            os.environ["PATH"] = unmocked_path()
