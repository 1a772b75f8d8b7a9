"""The steps of one stage of the gate, and the verdict that they add up to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pytest_olympus.errors import OlympusError, PackFault
from pytest_olympus.evidence.record import Check, Verdict, status_of, verdict_of
from pytest_olympus.findings import Finding

MAX_LISTED = 10
_NOT_THE_PACK = "This says nothing about the pack. Mend the cause above, and run this stage again."


class Remediable(PackFault):
    """A failure that is not the fault of the commit, so that `remedy` is the next step and not a new version."""

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


@dataclass
class Steps:
    """`show` is told of each step as it ends. `remedies` has one entry per failure: None if the commit is at fault."""

    show: Callable[[Check], None]
    done: list[Check] = field(default_factory=list)
    remedies: list[str | None] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.done)

    @property
    def failed(self) -> bool:
        return self.verdict == "FAIL"

    @contextmanager
    def step(self, name: str) -> Iterator[Check]:
        """The block passes unless it raises. It may say what it saw in `reason`."""
        step = Check(name, "gate", "PASS")
        try:
            yield step
        except OlympusError as error:
            step.status, step.reason = status_of(error), str(error)
            if step.status == "FAIL":
                self.remedies.append(error.remedy if isinstance(error, Remediable) else None)
            elif step.status == "ERROR":
                self.remedies.append(_NOT_THE_PACK)
        self.done.append(step)
        self.show(step)


def listing(title: str, entries: Iterable[str | Finding]) -> str:
    lines = [str(entry) for entry in entries]
    more = [f"... and {len(lines) - MAX_LISTED:,} more"] if len(lines) > MAX_LISTED else []
    return "\n  ".join([title, *lines[:MAX_LISTED], *more])
