"""Picks the checks that the changes of an `--olympus-changed` run can affect."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

from pytest_olympus.evidence.source import walk
from pytest_olympus.formats.globs import matcher, plain_path
from pytest_olympus.pack.config.setup import real_path
from pytest_olympus.qualification.messages import Changes
from pytest_olympus.qualification.selection.checks import Candidate
from pytest_olympus.qualification.selection.inputs import SourceFiles
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.terminal_text import printable


def affected(
    found: list[Candidate], offered: list[Candidate], changes: Changes, subject: Subject
) -> tuple[list[Candidate], dict[str, str]]:
    """Those of `offered` that must run, and why each suite has some. `found` is all that was collected."""
    changed = _Changed(changes, subject)
    runs_everything = changed.why_everything(found)
    reasons: dict[str, str] = {}
    picked, whole_suites = set(), set()
    for check in offered:
        reason = changed.why(check)
        if runs_everything and not check.is_diff_check:
            reason = runs_everything
        if reason is None:
            continue
        reasons.setdefault(check.suite, printable(reason))
        picked.add(check.id)
        # The pack's own tests may share state, so they run by the suite unless only documents changed.
        if check.is_the_packs and changed.others:
            whole_suites.add(check.suite)
    chosen = [check for check in offered if check.id in picked or (check.is_the_packs and check.suite in whole_suites)]
    return chosen, reasons


class _Changed:
    """Which of the inputs that `inputs` lists have changed."""

    def __init__(self, changes: Changes, subject: Subject) -> None:
        self._subject, self._setup, self._sorted = subject, subject.setup, SourceFiles(subject)
        self._files, self._documents = set(changes.files), changes.documents
        self.others = sorted(self._files.difference(changes.documents))
        """The changed files that are not mere documents."""
        not_product = self._among(self._sorted.not_product)
        self._product = [file for file in self.others if file not in not_product]
        self._roster = [file for file in self._product if file not in changes.same_outline]
        self._why_input = cache(self._ask)

    def why_everything(self, found: list[Candidate]) -> str | None:
        """Nothing says who reads a file that no check declares, or who read one that is gone."""
        claimed = self._in_pack() | self._among(self._sorted.not_product)
        for glob in {glob for check in found for glob in check.inputs or ()}:
            claimed.update(filter(matcher(glob), self.others))
        claimed -= {self._setup.place()[0], *self._among(self._sorted.shared_code)}
        for file in self.others:
            if not (self._setup.source / file).exists():
                return f"{file} was deleted"
            if file not in claimed:
                return f"no suite claims {file}"
        return None

    def why(self, check: Candidate) -> str | None:
        documents = self._documents
        if documents and (check.is_diff_check or "olympus_documents" in check.markers):
            return f"the document {documents[0]} changed"
        if check.is_diff_check:
            return None
        # A standard check that reads documents says so. What the pack's own tests and scripts read is unknown.
        if documents and check.is_the_packs and "olympus_inputs" not in check.markers:
            return f"it may read {documents[0]}, as it declares no inputs"
        for name in check.depends:
            if reason := self._why_input(name):
                return reason
        return None

    def _ask(self, name: str) -> str | None:
        kind, _, which = name.partition(":")
        if kind == "source" and self.others:
            return f"it may read {self.others[0]}, as it declares no inputs"
        if kind == "product" and self._product:
            return f"it may read {self._product[0]}"
        if kind == "roster" and self._roster:
            return f"{self._roster[0]} may change any part"
        if files := self._files_of(kind, which):
            return f"it reads {min(files)}"
        if kind == "declared" and self._in_pack() and self._may_have_new_finding(which):
            return f"a change to another file may be the cause of a finding in {which}"
        if kind == "glob" and self._files and not self._matches_a_file(which):
            return f"its input {which} matches no file, so it may read any"
        return None

    def _files_of(self, kind: str, which: str) -> set[str]:
        if kind in ("file", "declared"):
            return {file for file in self._files if file == which or file.startswith(f"{which}/")}
        if kind == "glob":
            return set(filter(matcher(which), self._files))
        if kind == "pack":
            return self._in_pack()
        if kind == "test-data":
            return self._among(self._sorted.test_data)
        if kind == "corpus":
            return self._among(self._sorted.corpus)
        return set()

    def _may_have_new_finding(self, name: str) -> bool:
        """An error is always shown. A warning fails nothing, and is new only if the roster has changed."""
        findings = self._subject.pack.findings_by_file[name]
        return any(self._roster or not finding.warning for finding in findings)

    def _in_pack(self) -> set[str]:
        # What `prepare` or an installer reads to make the pack is unknown.
        if self._subject.is_generated:
            return set(self._product)
        return self._files & self._read_by_pack

    @cached_property
    def _read_by_pack(self) -> set[str]:
        pack = self._subject.pack
        names = {file.name for file in pack.files} | {finding.file for finding in pack.findings if finding.file}
        return names | {self._setup.relative(real_path(file.path)) for file in pack.files}

    def _among(self, paths: Iterable[Path]) -> set[str]:
        return self._files.intersection(map(self._setup.relative, paths))

    def _matches_a_file(self, glob: str) -> bool:
        """One that matches nothing may be mistyped, and then the check reads some other file."""
        fixed = plain_path(glob)
        if fixed is not None:
            return (self._setup.source / fixed).exists()
        matches = matcher(glob)
        folder = self._setup.source / posixpath.dirname(re.split(r"[*?\[]", glob)[0])
        return any(matches(self._setup.relative(path)) for path in walk(folder))
