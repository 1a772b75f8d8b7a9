"""Chooses the checks that are played together: one whose turn has come, and those of its kind that follow it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from pytest_olympus.runtimes.batch import Batch, Check, OpenContext, Passed
from pytest_olympus.runtimes.server import ModelServer

LARGEST = 32
_SMALLEST = 2


@dataclass(frozen=True)
class Upcoming:
    """`checks` gives the running test, whose id is `id`, and then those that are to follow it, each with its id.

    Unless `is_certain`, other workers may get any of those that follow.
    """

    id: str
    checks: Callable[[], Iterator[tuple[str, Check]]]
    is_certain: bool = True
    most: int = LARGEST
    """A batch holds no more checks than this."""


class Batches:
    """The batches of one install, one after the other. `tidy` is called whenever one has ended."""

    def __init__(self, server: ModelServer, open_context: OpenContext, tidy: Callable[[], None]) -> None:
        self._server, self._open_context, self._tidy = server, open_context, tidy
        self._batch: Batch | None = None
        self._is_open = False
        self._unused: set[str] = set()
        self._size = _SMALLEST

    def result(self, upcoming: Upcoming) -> Passed | None:
        """Of the running test. None if it must be run alone."""
        if upcoming.id not in self._unused:
            self._start(upcoming)
        if self._batch is None or upcoming.id not in self._unused:
            return None
        self._unused.remove(upcoming.id)
        return self._batch.result(upcoming.id)

    def close(self, *, patient: bool = True) -> None:
        """Leave the runtime idle. The results so far are kept."""
        if self._batch and self._is_open:
            self._is_open = False
            self._batch.close(patient=patient)
            self._tidy()

    def _start(self, upcoming: Upcoming) -> None:
        self.close(patient=False)
        if upcoming.is_certain:
            self._size = LARGEST
        elif self._unused:  # other workers got them, so the guess was too large
            self._size = _SMALLEST
        elif self._batch:
            self._size = min(self._size * 4, LARGEST)
        if self._batch:
            self._batch.forget()
        self._batch, self._unused = None, set()
        checks = dict(islice(upcoming.checks(), min(self._size, upcoming.most)))
        if len(checks) > 1 and upcoming.id in checks:
            self._batch, self._is_open = Batch(self._server, self._open_context, checks), True
            self._unused = set(checks)
