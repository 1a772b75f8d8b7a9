"""Counts the time spent waiting for locks, reservations and readiness, which is not time spent working."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class _Waits:
    """Nested and concurrent waits overlap, so only the outermost span counts."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open = 0
        self._since = 0.0
        self._total = 0.0

    @contextmanager
    def waiting(self) -> Iterator[None]:
        with self._lock:
            if not self._open:
                self._since = time.perf_counter()
            self._open += 1
        try:
            yield
        finally:
            with self._lock:
                self._open -= 1
                if not self._open:
                    self._total += time.perf_counter() - self._since

    def waited(self) -> float:
        with self._lock:
            return self._total + (time.perf_counter() - self._since if self._open else 0.0)


_waits = _Waits()
waiting = _waits.waiting
waited = _waits.waited
