"""The summary at the end of a run: findings by file, what failed and how to rerun it, and the verdict."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pytest_olympus.errors import InputError
from pytest_olympus.evidence.record import Check, Record
from pytest_olympus.evidence.views.facts import by_cause, grouped, needs_reason, reason_of, seconds
from pytest_olympus.evidence.views.grouping import Group, groups
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.redaction import scrubbed
from pytest_olympus.terminal_text import one_line

T = TypeVar("T")
Line = tuple[str, tuple[str, ...]]
"""Text, and the names of its styles."""

_COLOURS = {
    "PASS": "green",
    "PARTIAL": "yellow",
    "FAIL": "red",
    "error": "red",
    "warning": "yellow",
    "accepted": "cyan",
}
_MOST_LISTED = 30
_MOST_WARNINGS = 3
_WIDEST = 120


@dataclass
class Terminal:
    """`rerun` is the command to which a check's id is added. `notes` are extra lines by check id."""

    record: Record
    source: Path
    rerun: Sequence[str]
    notes: Mapping[str, str]
    width: int
    verbosity: int
    _files: dict[str, list[bytes]] = field(default_factory=dict)

    def lines(self, page: str) -> Iterator[Line]:
        for text, style in self._lines(page):
            yield one_line(text), style

    def _lines(self, page: str) -> Iterator[Line]:
        record = self.record
        found = groups(record)
        shown = {"error", *(["warning"] if self.verbosity >= 0 else []), *(["accepted"] if self.verbosity > 0 else [])}
        # What must be fixed comes last, next to the verdict, where a terminal leaves it in sight.
        for group in sorted(found, key=lambda group: group.weight == "error"):
            if group.weight in shown:
                yield from self._group(group)
        yield from self._not_run([check for check in record.checks if check.status == "NOT RUN"])
        yield from self._failures([check for check in record.checks if check.failed and needs_reason(check)])
        yield "", ()
        for suite, reason in record.scope.reasons.items():
            yield from self._wrapped(f"Picked {suite}: {reason}")
        if not record.checks:
            yield from self._wrapped(
                "Nothing that changed affects a check."
                if record.verdict == "PASS"
                else "No check is in this scope, so nothing was shown to hold."
            )
        if self.verbosity >= 0:
            if record.scope.not_configured:
                yield from self._wrapped(f"Not configured: {', '.join(record.scope.not_configured)}")
            for limit in record.limits:
                yield from self._wrapped(limit)
            yield f"Evidence: {page}", ()
            yield f"TECHNICAL_EXECUTION_TIME: {seconds(record.times.technical_execution_s)}", ()
            yield f"TOTAL_ORCHESTRATION_TIME: {seconds(record.times.total_orchestration_s)}", ()
        yield record.headline, ("bold", _COLOURS[record.verdict])

    def _group(self, group: Group) -> Iterator[Line]:
        colour = _COLOURS[group.weight]
        yield "", ()
        if group.code:
            files = len({finding.file for finding in group.findings})
            yield f"{group.weight} {group.code} in {files} files", ("bold", colour)
            yield from self._shared_cause(group)
        else:
            yield group.file or "the pack as a whole", ("bold",)
            for same in by_cause(self._capped(group.findings)):
                yield f"  {group.weight} {same[0].code}", (colour,)
                yield from self._detail(same)
            yield from self._more(len(group.findings))
        if group.weight == "error":
            yield from self._rerun(group.checks)

    def _shared_cause(self, group: Group) -> Iterator[Line]:
        most = _MOST_LISTED if group.weight == "error" else _MOST_WARNINGS
        for same in by_cause(self._capped(group.findings, most)):
            yield from ((f"  {finding.place}", ()) for finding in same)
            yield from self._detail(same[-1:])
        yield from self._more(len(group.findings), most)

    def _detail(self, same: list[Finding]) -> Iterator[Line]:
        for finding in same:
            if finding.line:
                quoted = self._quote(finding)
                shown = f"{finding.line} | {quoted}" if quoted else f"line {finding.line}"
                yield f"    {shown}"[: max(self.width, 40)], ("light",)
        first, *output = same[0].message.split("\n")
        yield from self._wrapped(first, "    ")
        yield from ((f"    {line}", ()) for line in output)

    def _failures(self, checks: list[Check]) -> Iterator[Line]:
        for reason, same in grouped(checks, reason_of).items():
            yield "", ()
            yield from ((f"{check.status} {check.id}", ("bold", "red")) for check in self._capped(same, _MOST_WARNINGS))
            yield from self._more(len(same), _MOST_WARNINGS)
            yield from ((f"    {line}", ()) for line in reason.splitlines())
            # A file that was not collected is no check once it is mended, so its suite is named.
            is_file = same[0].id.endswith(".py") and same[0].times.total_orchestration_s is None
            yield from self._rerun([check.id for check in same], whole_suite=is_file)

    def _not_run(self, checks: list[Check]) -> Iterator[Line]:
        for reason, same in grouped(checks, reason_of).items():
            yield "", ()
            yield from ((f"NOT RUN {check.id}", ("yellow",)) for check in self._capped(same, _MOST_WARNINGS))
            yield from self._more(len(same), _MOST_WARNINGS)
            yield from self._wrapped(reason, "    ")

    def _rerun(self, ids: list[str], *, whole_suite: bool = False) -> Iterator[Line]:
        if note := self.notes.get(ids[0]):
            yield f"  work folder: {note.strip().splitlines()[0]}", ()
        suite = ids[0].partition("::")[0]
        if suite == "run":
            return
        if suite == "changes":
            option = f"--olympus-changed={self.record.scope.changed_since}"
        else:
            option = f"--olympus-suite={suite if whole_suite else ids[0]}"
        yield f"  rerun{'' if len(ids) == 1 else ' the first'}: {shlex.join([*self.rerun, option])}", ("light",)

    def _quote(self, finding: Finding) -> str:
        if not (finding.file and finding.line):
            return ""
        if finding.file not in self._files:
            try:
                self._files[finding.file] = read_bytes(self.source / finding.file).split(b"\n")
            except InputError:
                self._files[finding.file] = []
        line = b"".join(self._files[finding.file][finding.line - 1 : finding.line])
        return scrubbed(line[:4096].decode("utf-8-sig", errors="replace").rstrip())

    def _capped(self, entries: list[T], most: int = _MOST_LISTED) -> list[T]:
        return entries if self.verbosity > 0 else entries[:most]

    def _more(self, count: int, most: int = _MOST_LISTED) -> Iterator[Line]:
        if self.verbosity <= 0 and count > most:
            yield f"  and {count - most} more (-v lists them all)", ("light",)

    def _wrapped(self, text: str, indent: str = "") -> Iterator[Line]:
        width = max(min(self.width, _WIDEST), 20)
        # Only our own words may begin a line.
        wrapper = textwrap.TextWrapper(width, indent, indent or "  ", break_long_words=False, break_on_hyphens=False)
        for line in wrapper.wrap(text):
            yield line, ()
