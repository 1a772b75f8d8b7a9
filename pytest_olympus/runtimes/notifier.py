"""Wakes a waiting test when a runtime or the model has news, so that no wait has to poll."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# A runtime changes some state with no event, or just after the event that announces it.
_FIRST_LOOK, _LONGEST_QUIET = 0.01, 0.25


class Notifier:
    def __init__(self) -> None:
        self._condition = threading.Condition()
        self._count = 0

    def notify(self) -> None:
        """Say that something has happened. Drivers call it from the thread that reads the runtime's events."""
        with self._condition:
            self._count += 1
            self._condition.notify_all()

    def wait_until(self, probe: Callable[[], T | None], timeout: float, quiet: float = _LONGEST_QUIET) -> T | None:
        """The first true result of `probe`, or None at the deadline. It is tried at each news, or after `quiet`."""
        __tracebackhide__ = True
        deadline, pause = time.monotonic() + timeout, _FIRST_LOOK
        while True:
            seen = self._count
            if found := probe():
                return found
            if (left := deadline - time.monotonic()) <= 0:
                return None
            with self._condition:
                woken = self._count != seen or self._condition.wait(min(left, pause))
            pause = _FIRST_LOOK if woken else min(pause * 4, quiet)


notifier = Notifier()
