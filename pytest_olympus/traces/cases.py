"""A case of the corpus: a trace, and what the rules should make of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.formats.lines import Lines, line_of
from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.pack.config.section import Section, Text
from pytest_olympus.traces import codes
from pytest_olympus.traces.artifact import Ruling, Trace, check_family
from pytest_olympus.traces.authored import Step, author
from pytest_olympus.traces.model import Family
from pytest_olympus.traces.sources import read_family


class Provenance(Section):
    """Who ran the session with a real model, when, and the digest of each pack file at the time."""

    by: Text
    on: Text
    files: Annotated[dict[str, str], msgspec.Meta(min_length=1)]


class Case(Section, omit_defaults=True):
    """The trace is `events` (the short form), `family` (a recording) or `trace` (a path from this file).

    `kept` is all the wording that a recording's texts still hold, if its texts were removed.
    """

    version: Literal[1] = 1
    about: str | None = None
    rules: Rules = msgspec.field(default_factory=Rules)
    findings: list[Text] = []
    not_run: list[Text] = []
    unconfirmed: bool = False
    live: Provenance | None = None
    kept: list[str] | None = None
    events: Annotated[list[Step], msgspec.Meta(min_length=1)] | None = None
    family: Family | None = None
    trace: Text | None = None


@dataclass(frozen=True)
class CaseFile:
    path: Path
    case: Case
    family: Family
    lines: Lines

    def unexpected(self, trace: Trace, name: str) -> Iterator[Finding]:
        """Each way in which the rulings differ from the case, placed in its file, which findings call `name`."""
        for violation in trace.violations:
            if violation.finding.code not in self.case.findings:
                line = self._line_of_event(violation.events[-1]) if violation.events else None
                yield msgspec.structs.replace(violation.finding, file=name, line=line)
        found = {violation.finding.code for violation in trace.violations}
        for index, code in enumerate(self.case.findings):
            if code not in found:
                line = line_of(self.lines, ["findings", index])
                yield codes.MISSED.error(f"the case expects {code}, and no rule found it", name, line)
        lacking = {ruling.rule for ruling in trace.rulings or () if ruling.unknown}
        for index, rule in enumerate(self.case.not_run):
            if rule not in lacking:
                problem = f"the case lists {rule} under `not_run`, but that rule was judged, or is not set"
                yield codes.MISSED.error(problem, name, line_of(self.lines, ["not_run", index]))
        if self.case.unconfirmed and self.family.complete:
            problem = "the case expects an unconfirmed family, and this one is complete"
            yield codes.MISSED.error(problem, name, line_of(self.lines, ["unconfirmed"]))

    def unjudged(self, trace: Trace) -> list[Ruling]:
        """The rulings that lack something which the case does not expect them to lack."""
        expected = set(self.family.unconfirmed if self.case.unconfirmed else ())
        unjudged = []
        for ruling in trace.rulings or ():
            reasons = [why for why in ruling.unknown if why not in expected]
            if reasons and ruling.rule not in self.case.not_run:
                unjudged.append(Ruling(ruling.rule, unknown=reasons))
        return unjudged

    def _line_of_event(self, position: int) -> int | None:
        if self.case.events:
            return line_of(self.lines, ["events", self.family.events[position].at - 1])
        return line_of(self.lines, ["family", "events", position]) or line_of(self.lines, ["trace"])


def read_case(path: Path) -> CaseFile:
    if path.is_dir():
        raise InputError("this folder is listed under `traces`, but holds no case (*.yaml)", path)
    case, lines = load_yaml(path, Case)
    if [case.events, case.family, case.trace].count(None) != 2:
        raise InputError("a case needs exactly one of `events`, `family` and `trace`", path, 1)
    if case.live and (case.family is None or case.family.runtime == "authored"):
        raise InputError("only a recording made by `pytest-olympus trace --record` can be live", path, lines[("live",)])
    if case.live and (case.findings or case.unconfirmed):
        problem = "a live case is evidence of the pack's conduct, so it cannot expect a fault; `accept` the finding"
        raise InputError(problem, path, lines[("live",)])
    if case.events:
        family = author(case.events, path, lambda index: line_of(lines, ["events", index]))
    elif case.family:
        family = case.family
        check_family(family, path)
    else:
        family = read_family(path.parent / str(case.trace))
    return CaseFile(path, case, family, lines)
