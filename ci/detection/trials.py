"""Qualifies edited copies of the pack, as cheaply as gives an answer."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from ci.detection import agnix
from ci.detection.edits import PACK, Edit, Files, Profile, Selection, make_copy
from pytest_olympus.errors import HarnessError
from pytest_olympus.evidence import bundle
from pytest_olympus.sandbox.environment import user_environment
from pytest_olympus.sandbox.folders import remove_folder
from pytest_olympus.sandbox.processes.process import run

_DEADLINE = 3600


class Outcome(NamedTuple):
    """UNKNOWN is any run that neither passed nor has a check that failed: an ERROR, a PARTIAL, a refusal."""

    status: Literal["PASS", "FAIL", "UNKNOWN"]
    profile: Profile
    detail: str = ""


class Trials:
    """Tries edits of `files` against `profiles`, cheapest first, in the folder `work`."""

    def __init__(self, files: Files, profiles: Sequence[Profile], work: Path) -> None:
        self._files, self._profiles, self._work = files, profiles, work
        self._sound: set[Selection] = set()

    def defect(self, edit: Edit) -> Outcome:
        """The first FAIL; failing that, the first run that gave no verdict; failing that, a PASS."""
        cheapest, *others = map(Selection, self._profiles)
        first = [edit.first] if edit.first and edit.first.profile in self._profiles else []
        outcomes = []
        for selection in (cheapest, *first, *others):
            outcomes.append(self._qualify([edit], selection))
            if outcomes[-1].status == "FAIL":
                return outcomes[-1]
        return next((outcome for outcome in outcomes if outcome.status == "UNKNOWN"), outcomes[-1])

    def harmless(self, edits: list[Edit]) -> dict[str, Outcome]:
        """Each edit alone in the cheapest profile, then all that have passed so far together in each of the others."""
        cheapest, *others = map(Selection, self._profiles)
        outcomes = {edit.name: self._qualify([edit], cheapest) for edit in edits}
        for selection in others:
            outcomes |= self._together([edit for edit in edits if outcomes[edit.name].status == "PASS"], selection)
        return outcomes

    def new_diagnostics(self, edit: Edit) -> list[agnix.Diagnostic]:
        return list(self._lint([edit]) - self._unedited_diagnostics)

    @cached_property
    def _unedited_diagnostics(self) -> Counter[agnix.Diagnostic]:
        return self._lint([])

    def _lint(self, edits: list[Edit]) -> Counter[agnix.Diagnostic]:
        with self._copy(edits) as copy:
            return agnix.lint(copy / PACK, self._work)

    def _together(self, edits: list[Edit], selection: Selection) -> dict[str, Outcome]:
        if not edits:
            return {}
        outcome = self._qualify(edits, selection)
        if outcome.status == "PASS" or len(edits) == 1:
            return {edit.name: outcome for edit in edits}
        if outcome.status == "FAIL" and not selection.suite:
            # The check that failed finds the edit in seconds, where each half of a whole profile takes minutes.
            narrowed = self._together(edits, Selection(selection.profile, outcome.detail))
            if failed := {name: each for name, each in narrowed.items() if each.status == "FAIL"}:
                return failed | self._together([edit for edit in edits if edit.name not in failed], selection)
        half = len(edits) // 2
        return self._together(edits[:half], selection) | self._together(edits[half:], selection)

    def _qualify(self, edits: list[Edit], selection: Selection) -> Outcome:
        if not self._sound & {selection, Selection(selection.profile)}:
            if (unedited := self._run([], selection)).status != "PASS":
                raise HarnessError(f"the unedited pack does not pass {selection.profile}: {unedited.detail}")
            self._sound.add(selection)
        return self._run(edits, selection)

    def _run(self, edits: list[Edit], selection: Selection) -> Outcome:
        profile = selection.profile
        with self._copy(edits) as copy:
            evidence = copy.parent / "evidence"
            argv = [sys.executable, "-m", "pytest", "-x", f"--olympus-profile={profile}"]
            argv += [f"--olympus-suite={selection.suite}"] if selection.suite else []
            # A failed check's folder is kept, so it has to lie where it is removed with the copy.
            env = user_environment() | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(copy.parent))
            result = run([*argv, f"--olympus-evidence={evidence}"], cwd=copy, env=env, timeout=_DEADLINE)
            if not (evidence / bundle.REPORT).exists() or not (record := bundle.load(evidence)).finished:
                return Outcome("UNKNOWN", profile, result.describe())
        if failed := next((check for check in record.checks if check.status == "FAIL"), None):
            return Outcome("FAIL", profile, failed.id)
        if record.verdict == "PASS":
            return Outcome("PASS", profile)
        causes = (f"{check.id}: {check.status}: {check.reason}" for check in record.checks if not check.held)
        return Outcome("UNKNOWN", profile, next(causes, record.headline))

    @contextmanager
    def _copy(self, edits: list[Edit]) -> Iterator[Path]:
        trial = self._work / "trial"
        try:
            make_copy(trial / "copy", self._files, edits)
            yield trial / "copy"
        finally:
            remove_folder(trial)
