"""Bounds what pytest keeps of a check's output. It would read all of it into memory, and hold it to the end."""

from __future__ import annotations

import os
from typing import IO

import pytest

from pytest_olympus.qualification import internals
from pytest_olympus.sandbox.processes.output import KEPT_AT_EACH_END


def bound_capture(config: pytest.Config) -> None:
    internals.before_reading_capture(config, _cut_middle)


def _cut_middle(file: IO[bytes]) -> None:
    """Only whole lines stay, since half of a secret would not be recognised."""
    if (size := file.seek(0, os.SEEK_END)) <= 2 * KEPT_AT_EACH_END:
        return
    file.seek(-KEPT_AT_EACH_END, os.SEEK_END)
    tail = file.read(KEPT_AT_EACH_END).partition(b"\n")[2]
    file.seek(0)
    kept = file.seek(file.read(KEPT_AT_EACH_END).rfind(b"\n") + 1)
    file.write(b"[%d bytes left out]\n%b" % (size - kept - len(tail), tail))
    file.truncate()
