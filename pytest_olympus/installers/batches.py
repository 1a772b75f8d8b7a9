"""Tries cases apart where that can show more, and together where it cannot. A run of an installer may take a minute."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from pytest_olympus.findings import Finding
from pytest_olympus.installers.stage import Stage

T = TypeVar("T")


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
