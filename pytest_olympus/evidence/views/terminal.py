"""The summary at the end of a run: each cause in a few lines, how to rerun it, and the verdict."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pytest_olympus.errors import InputError
from pytest_olympus.evidence.record import Record
from pytest_olympus.evidence.views.causes import Cause, Problem, causes
from pytest_olympus.evidence.views.cost import summary
from pytest_olympus.evidence.views.facts import grouped, seconds
from pytest_olympus.evidence.views.wording import ends_of, has_details
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.phrases import count, first_few
from pytest_olympus.redaction import scrubbed
from pytest_olympus.terminal_text import one_line

Line = tuple[str, tuple[str, ...]]
"""Text, and the names of its styles."""

_COLOURS = {
    "PASS": "green",
    "PARTIAL": "yellow",
    "FAIL": "red",
    "ERROR": "red",
    "NOT RUN": "yellow",
    "error": "red",
    "warning": "yellow",
    "accepted": "cyan",
}
_FAILURES = ("error", "ERROR", "FAIL")
_WIDEST = 120
# With pytest's own lines and the closing ones, that makes about 120.
_MOST_LINES = 90


class _Room(NamedTuple):
    """How many causes of one kind are spelt out. The others of that kind are only counted."""

    failures: int
    others: int


_ROOMS = (_Room(15, 3), _Room(5, 1), _Room(3, 1), _Room(3, 0), _Room(2, 0), _Room(1, 0))


@dataclass
class Notes:
    """What a run knows for its own terminal, and does not record."""

    work_folders: dict[str, str] = field(default_factory=dict)
    """Those that were kept, by check id."""
    printed: set[str] = field(default_factory=set)
    """The checks whose failure pytest has shown."""
    gaps: list[str] = field(default_factory=list)
    """The limits that say what this run left unjudged or unguarded. Even `-q` shows them."""
    told_reasons: bool = False
    """Whether a changed run has already said why it picked its checks."""


def picked_lines(reasons: Mapping[str, str]) -> list[str]:
    """Why a changed run picked each suite. Suites with one reason share a line."""
    suites: dict[str, list[str]] = {}
    for suite, reason in reasons.items():
        suites.setdefault(reason, []).append(suite)
    return [f"Picked {', '.join(names)}: {reason}" for reason, names in suites.items()]


@dataclass
class Terminal:
    """`rerun` is the command to which a check's id is added."""

    record: Record
    source: Path
    rerun: Sequence[str]
    notes: Notes
    width: int
    verbosity: int
    _files: dict[str, list[bytes]] = field(default_factory=dict)

    def lines(self, page: str) -> Iterator[Line]:
        for text, style in self._lines(page):
            yield one_line(text), style

    def _lines(self, page: str) -> Iterator[Line]:
        record = self.record
        yield from self._causes()
        yield "", ()
        if not self.notes.told_reasons:
            for line in picked_lines(record.scope.reasons):
                yield from self._wrapped(line)
        if not record.checks:
            yield from self._wrapped(
                "Nothing that changed affects a check."
                if record.verdict == "PASS"
                else "No check is in this scope, so nothing was shown to hold."
            )
        if self.verbosity < 0:
            for gap in self.notes.gaps:
                yield from self._wrapped(gap)
        else:
            if weights := summary(record):
                yield from self._wrapped(weights)
            if record.scope.not_configured:
                yield from self._wrapped(f"Not configured: {', '.join(record.scope.not_configured)}")
            for limit in record.limits:
                yield from self._wrapped(limit)
            yield f"Evidence: {page}", ()
            yield f"TECHNICAL_EXECUTION_TIME: {seconds(record.times.technical_execution_s)}", ()
            yield f"TOTAL_ORCHESTRATION_TIME: {seconds(record.times.total_orchestration_s)}", ()
        yield record.headline, ("bold", _COLOURS[record.verdict])

    def _causes(self) -> list[Line]:
        """As much as fits. What must be fixed comes last, next to the verdict, where a terminal leaves it in sight."""
        found = causes(self.record, merge_alike=self.verbosity <= 0)
        found = list(filter(self._is_shown, found))
        found.sort(key=lambda cause: (cause.weight in _FAILURES, cause.weight == "NOT RUN"))
        kinds = list(grouped(found, lambda cause: (cause.weight, cause.code)).values())
        rooms = [_Room(len(found), len(found))] if self.verbosity > 0 else _ROOMS
        for room in rooms:
            lines = [line for kind in kinds for line in self._kind(kind, room)]
            if len(lines) <= _MOST_LINES:
                break
        if self.verbosity == 0 and any(map(_has_more, found)):
            lines += [
                ("", ()),
                ("The page and -v have every place, and lead to each command and its output.", ("light",)),
            ]
        return lines

    def _is_shown(self, cause: Cause) -> bool:
        if cause.weight == "accepted":
            return self.verbosity > 0
        if cause.weight == "warning":
            # Even `-q` names a part that was not judged.
            return self.verbosity >= 0 or cause.code.endswith("-not-exercised")
        return True

    def _kind(self, kind: list[Cause], room: _Room) -> Iterator[Line]:
        """Causes with the same weight and code."""
        weight, code = kind[0].weight, kind[0].code
        most = room.failures if weight in _FAILURES else room.others
        if weight == "NOT RUN":
            most += 1
        style = ("bold", _COLOURS[weight])
        title = f"{weight} {code}"
        places = {place for cause in kind for place in cause.places}
        if len(places) > 1:
            title += f" in {len(places):,} places"
        if code and not most:
            yield title, style
            return
        if code:
            yield from [("", ()), (title, style)]
        for cause in kind[:most]:
            yield from self._finding(cause) if code else self._reason(cause)
        if rest := kind[most:]:
            names = [name for cause in rest for name in cause.places or cause.checks]
            yield from self._wrapped(f"and {count(len(rest), 'other cause')}: {first_few(names, 2)}", "  ")
        if weight == "error":
            yield from self._rerun(Cause([problem for cause in kind for problem in cause.problems]))

    def _finding(self, cause: Cause) -> Iterator[Line]:
        finding = cause.first.finding
        if finding.place:
            yield f"  {finding.place}", ("bold",)
        if quoted := self._quote(finding):
            line, room = f"    {finding.line} | {quoted}", max(self.width, 40)
            if len(line) > room:
                line = f"{line[: room - 3]}..."
            yield line, ("light",)
        others = [place for place in cause.places if place != finding.place]
        if self.verbosity > 0:
            yield from self._whole(finding.message)
            yield from ((f"    also {place}", ()) for place in others)
            yield from self._consequences(cause.consequences)
            return
        yield from self._wrapped(cause.first.summary, "    ")
        if others:
            yield from self._wrapped(f"also {first_few(others, 2)}", "    ")
        elif len(cause.problems) > 1:
            yield f"    and {len(cause.problems) - 1:,} more like it", ()

    def _reason(self, cause: Cause) -> Iterator[Line]:
        checks, reason = cause.checks, cause.first.finding.message
        style = ("bold", _COLOURS[cause.weight])
        listed = checks if self.verbosity > 0 else checks[:3]
        yield "", ()
        yield from ((f"{cause.weight} {check}", style) for check in listed)
        if len(checks) > len(listed):
            yield f"  and {len(checks) - len(listed):,} more", ("light",)
        if all(check in self.notes.printed for check in checks):
            yield "    pytest has shown why, above.", ()
        else:
            lines = reason.splitlines() if self.verbosity > 0 else ends_of(reason)
            if cause.weight == "NOT RUN":
                yield from self._whole("\n".join(lines))
            else:  # an assertion or a command is easier to read, and to copy, on one line
                yield from ((f"    {line}", ()) for line in lines)
        if self.verbosity > 0:
            yield from self._consequences(cause.consequences)
        if cause.weight != "NOT RUN":
            yield from self._rerun(cause)

    def _whole(self, message: str) -> Iterator[Line]:
        first, *output = message.split("\n")
        yield from self._wrapped(first, "    ")
        yield from ((f"    {line}", ()) for line in output)

    def _consequences(self, problems: list[Problem]) -> Iterator[Line]:
        for problem in problems:
            yield f"  it follows that {first_few(problem.checks)} did not pass:", ("light",)
            yield from self._whole(problem.finding.message)

    def _rerun(self, cause: Cause) -> Iterator[Line]:
        ids = cause.checks
        if cause.reach and (cause.code or cause.consequences):
            yield f"  {cause.reach}", ()
        if self.verbosity > 0 and (folder := self.notes.work_folders.get(ids[0])):
            yield f"  work folder: {folder.strip().splitlines()[0]}", ()
        if self.verbosity > 0:
            yield from ((f"  in the bundle: {path}", ()) for path in cause.first.artifacts)
        suite = ids[0].partition("::")[0]
        if suite == "run":
            return
        if suite == "changes":
            option = f"--olympus-changed={self.record.scope.changed_since}"
        else:
            option = f"--olympus-suite={suite if self._is_uncollected_file(ids[0]) else ids[0]}"
        yield f"  rerun{'' if len(ids) == 1 else ' the first'}: {shlex.join([*self.rerun, option])}", ("light",)

    def _is_uncollected_file(self, name: str) -> bool:
        """Such a file is no check once it is mended, so a rerun must name its suite."""
        if not name.endswith(".py"):
            return False
        return any(check.id == name and check.times.total_orchestration_s is None for check in self.record.checks)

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

    def _wrapped(self, text: str, indent: str = "") -> Iterator[Line]:
        width = max(min(self.width, _WIDEST), 20)
        # Only our own words may begin a line.
        wrapper = textwrap.TextWrapper(width, indent, indent or "  ", break_long_words=False, break_on_hyphens=False)
        for line in wrapper.wrap(text):
            yield line, ()


def _has_more(cause: Cause) -> bool:
    if len(cause.problems) > 1 or cause.consequences:
        return True
    return bool(cause.first.artifacts) or has_details(cause.first.finding.message)
