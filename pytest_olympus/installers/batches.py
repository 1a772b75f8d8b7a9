"""Tries cases apart where that can show more, and together where it cannot. A run of an installer may take a minute."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes
from pytest_olympus.installers.footprint import Piece, footprint_of
from pytest_olympus.installers.stage import Stage
from pytest_olympus.installers.step import Step

T = TypeVar("T")

MOST_TRIED_ALONE = 40


def each_piece(stage: Stage, attempt: Callable[[Sequence[Piece]], tuple[Step, Iterable[Finding]]]) -> Iterator[Finding]:
    """Attempt a conflict at each of the pack's files. `attempt` gives the command that met it, and the findings.

    A command that stops at a batch of files may have stopped for only one of them, so each is then tried alone.
    """
    in_doubt: dict[Piece, None] = {}

    def judge(batch: Sequence[Piece]) -> Iterable[Finding]:
        step, findings = attempt(batch)
        has_stopped = not step.ok or not step.changes  # some refuse with exit code 0
        for piece in batch:
            if has_stopped and len(batch) > 1:
                in_doubt[piece] = None
            else:
                in_doubt.pop(piece, None)
        return findings

    with stage.saved() as start:
        findings = list(each_batch(stage, footprint_of(stage.job).batches, judge, attrgetter("name")))
        yield from findings
        failed = {finding.file for finding in findings}
        untried = [piece for piece in in_doubt if piece.name not in failed]
        for piece in untried[:MOST_TRIED_ALONE]:
            start.restore()
            yield from judge([piece])
    if left := untried[MOST_TRIED_ALONE:]:
        yield codes.NOT_EXERCISED.warning(
            f"a conflict at one file alone was not exercised for {len(left)} of the pack's files, such as "
            f"{left[0].name}. The installer stopped when they were tried together"
        )


def each_batch(
    stage: Stage,
    batches: Sequence[Sequence[T]],
    attempt: Callable[[Sequence[T]], Iterable[Finding]],
    file_of: Callable[[T], str],
) -> Iterator[Finding]:
    """Attempt each batch on the stage as it is now. `file_of` gives the file that a finding about a case names.

    Batches are apart since a refusal over one hides what happens to the rest. But an installer that fails one mostly
    fails them all, so the rest are then tried at once, and only those that pass there are still tried apart.
    """
    pending, has_joined = list(batches), False
    with stage.saved() as start:
        while pending:
            start.restore()
            findings = list(attempt(pending.pop(0)))
            if findings and len(pending) > 1 and not has_joined:
                has_joined = True
                start.restore()
                findings += attempt(list(chain.from_iterable(pending)))
                failed = {finding.file for finding in findings}
                pending = [batch for batch in pending if not failed.issuperset(map(file_of, batch))]
            yield from findings
