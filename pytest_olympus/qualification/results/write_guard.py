"""A source that changes while it is being qualified cannot pass."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_olympus.evidence.record import Check
from pytest_olympus.evidence.source import Survey, survey
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification.codes import SOURCE_CHANGED
from pytest_olympus.qualification.messages import Outcome
from pytest_olympus.qualification.startup.validation import suite_paths, test_files
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.sandbox.git import repository_of
from pytest_olympus.terminal_text import printable

if TYPE_CHECKING:
    import psutil

_MOST_FILES = 100
_POWERSHELL = ("powershell.exe", "pwsh.exe", "pwsh")
# File times come from a coarser clock than ours.
_TICK_S = 0.02


class WriteGuard:
    def __init__(self, subject: Subject, outputs: Iterable[Path] = ()) -> None:
        self._setup = subject.setup
        self._outputs = [subject.scratch, *(path.resolve() for path in outputs)]
        self._also = [file.path for file in subject.saved_pack.files] + _files_that_define_checks(subject.setup)
        self.before = self._survey()

    def verdict(self, outcomes: Iterable[Outcome] = ()) -> list[Check]:
        """No check at all if nothing changed: one that passed would let an empty run pass."""
        after = self._survey()
        changes = self.before.differences(after)
        untracked = [name for name in changes if name not in after.index]
        if untracked:
            logs = _files_receiving_our_output()
            for name in untracked:
                if _is_one_of(after.top / name, logs):
                    del changes[name]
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


def _files_that_define_checks(setup: Setup) -> list[Path]:
    """olympus.yaml, the test files and their conftests. Those kept outside the repository are no part of a commit."""
    files = {setup.file} if setup.file else set()
    for suite in suite_paths(setup):
        for test in test_files(suite):
            files.add(test)
            files.update(folder / "conftest.py" for folder in test.parents if folder.is_relative_to(setup.base))
    top = repository_of(setup.source) or setup.source
    return [file for file in files if file.is_relative_to(top) and file.exists()]


def _is_one_of(path: Path, files: list[os.stat_result]) -> bool:
    try:
        found = path.lstat()
    except OSError:
        return False
    return any(os.path.samestat(found, file) for file in files)


def _files_receiving_our_output() -> list[os.stat_result]:
    """As in `pytest > log.txt`, or `pytest | tee log.txt`, where the other end of the pipe holds the file."""
    import psutil

    files = []
    with suppress(psutil.Error, OSError):
        files += [os.fstat(1), os.fstat(2)]
        for relay in _relays({file.st_ino for file in files}):
            with suppress(psutil.Error, OSError):
                files += [os.stat(file.path) for file in relay.open_files()]
    return files


def _relays(our_pipes: set[int]) -> Iterator[psutil.Process]:
    """Processes that may write our output to a file: a `tee` that reads it, and PowerShell, whose `>` is a pipe."""
    import psutil

    for parent in psutil.Process().parents():
        with suppress(psutil.Error, OSError):
            if parent.name().lower() in _POWERSHELL:
                yield parent
        for sibling in parent.children():
            with suppress(psutil.Error, OSError):
                if os.stat(f"/proc/{sibling.pid}/fd/0").st_ino in our_pipes and sibling.name() == "tee":
                    yield sibling
