"""What the standard checks of both runtimes share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.runtimes.steps import Step, repeat, say

DONE = repeat(say("Done."))


def optional(*steps: Step) -> Step:
    """Steps that may go unused: an agent that never runs is a finding, which says more than an unused step."""
    left = list(steps)
    return repeat(lambda _: left.pop(0) if left else DONE.step)


def contains(sent: str, text: str) -> bool:
    """Whether `text` is in what was sent, whatever became of its line ends and margins."""
    return " ".join(text.split()) in " ".join(sent.split())


def all_of(proofs: Iterable[Iterator[Finding]]) -> Iterator[Finding]:
    """A proof that is NOT RUN makes the whole so, but only after every other one has been tried."""
    untried = None
    for proof in proofs:
        try:
            yield from proof
        except NotRun as reason:
            untried = reason
    if untried:
        raise untried
