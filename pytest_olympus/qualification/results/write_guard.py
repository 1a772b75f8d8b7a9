"""A source that changes while it is being qualified cannot pass."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pytest_olympus.evidence.record import Check
from pytest_olympus.evidence.source import Survey, survey
from pytest_olympus.qualification.codes import SOURCE_CHANGED
from pytest_olympus.qualification.messages import Outcome
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.terminal_text import printable

_MOST_FILES = 100
# File times come from a coarser clock than ours.
_TICK_S = 0.02


class WriteGuard:
    def __init__(self, subject: Subject, outputs: Iterable[Path] = ()) -> None:
        self._setup = subject.setup
        self._outputs = [subject.scratch, *(path.resolve() for path in outputs)]
        self._also = [] if subject.is_generated and subject.builds else [file.path for file in subject.pack.files]
        self.before = self._survey()

    def verdict(self, outcomes: Iterable[Outcome] = ()) -> list[Check]:
        """No check at all if nothing changed: one that passed would let an empty run pass."""
        after = self._survey()
        changes = self.before.differences(after)
        if any(name not in after.index for name in changes):
            logs = {after.name_of(path) for path in _files_receiving_our_output()}
            changes = {name: how for name, how in changes.items() if name in after.index or name not in logs}
        if not changes:
            return []
        spans = [(outcome.span, outcome.check.id) for outcome in outcomes]
        findings = []
        for name, how in list(changes.items())[:_MOST_FILES]:
            when = after.stamps[name][-1] / 1e9 if name in after.stamps else 0
            running = [check for (began, ended), check in spans if began - _TICK_S <= when <= ended]
            during = " or ".join(running[:3]) or "the run"
            message = f"was {how} during {during}. A check must write only to a disposable folder."
            findings.append(SOURCE_CHANGED.error(message, printable(self._setup.relative(after.top / name))))
        reason = "\n".join(map(str, findings))
        return [Check("run::source_unchanged", "run", "FAIL", reason, findings=findings)]

    def _survey(self) -> Survey:
        return survey(self._setup.source, self._also, self._outputs)


def _files_receiving_our_output() -> set[Path]:
    """As in `pytest > log.txt`, or `pytest | tee log.txt`, where the other end of the pipe holds the file."""
    import psutil

    paths = set()
    with suppress(psutil.Error, OSError):
        paths |= {file.path for file in psutil.Process().open_files() if file.fd in (1, 2)}
        ours = {os.stat(descriptor).st_ino for descriptor in (1, 2)}
        for parent in psutil.Process().parents():
            for sibling in parent.children():
                with suppress(psutil.Error, OSError):
                    if os.stat(f"/proc/{sibling.pid}/fd/0").st_ino in ours and sibling.name() == "tee":
                        paths |= {file.path for file in sibling.open_files()}
    return set(map(Path, paths))
