"""Chooses the checks that are played together: one whose turn has come, and those of its kind that follow it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

import pytest

from pytest_olympus.runtimes.batch import Batch, Check, OpenContext, Passed
from pytest_olympus.runtimes.server import ModelServer

LARGEST = 32
_SMALLEST = 2

Test = TypeVar("Test", bound=Callable[..., None])


def in_batches(test: Test) -> Test:
    """For a test that the suite's `played_ahead` fixture plays. Its time limit begins after that fixture."""
    marked: Test = pytest.mark.usefixtures("played_ahead")(pytest.mark.timeout(func_only=True)(test))
    return marked


class Upcoming:
    """The running test, and those of the same function that come right after it in this run.

    `check_for` is given a test's parameters. It returns the check, or None to leave that test out.
    A batch holds no more than `most` of them.
    """

    def __init__(self, item: pytest.Item, check_for: Callable[..., Check | None], most: int = LARGEST) -> None:
        self.id, self.most = item.nodeid, most
        self._item, self._check_for = item, check_for
        # A worker lists every test of the run, but is not told which of them it will get.
        self.is_certain = not hasattr(item.config, "workerinput")

    def __iter__(self) -> Iterator[tuple[str, Check]]:
        items = self._item.session.items
        for item in items[items.index(self._item) :]:
            if getattr(item, "function", None) is not getattr(self._item, "function", None):
                return
            if check := self._check_for(**_parameters(item)):
                yield item.nodeid, check


def _parameters(item: pytest.Item) -> Mapping[str, Any]:
    callspec = getattr(item, "callspec", None)
    return callspec.params if callspec else {}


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
        self._batch, self._unused = None, set()
        checks = dict(islice(upcoming, min(self._size, upcoming.most)))
        if len(checks) > 1 and upcoming.id in checks:
            self._batch, self._is_open = Batch(self._server, self._open_context, checks), True
            self._unused = set(checks)
