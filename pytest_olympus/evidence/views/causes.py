"""Sorts what went wrong in a run by its cause, so that every view says each thing once.

Nothing here changes a check's status or the record. What is counted under an earlier failure can still be unfolded.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from pytest_olympus.evidence.record import Check, Record
from pytest_olympus.evidence.views.facts import grouped, needs_reason
from pytest_olympus.evidence.views.wording import pattern_of, summary_of, without_temporary_paths
from pytest_olympus.findings import Finding
from pytest_olympus.phrases import count

Weight = Literal["error", "FAIL", "ERROR", "NOT RUN", "warning", "accepted"]
"""A finding's weight, or the status of a check that gave a reason and no finding."""

_ORDER: list[Weight] = ["error", "ERROR", "FAIL", "NOT RUN", "warning", "accepted"]
# From this many on, messages that differ only in names are taken for one cause.
_MANY = 3
_CHECK_NAME = re.compile(r"[\w-]+::\w+")


@dataclass(eq=False)
class Problem:
    """One finding, or one reason, with the ids of the checks that gave it. A reason has no code and no place.

    `artifacts` are the paths of those of the first check.
    """

    weight: Weight
    finding: Finding
    checks: list[str] = field(default_factory=list)
    artifacts: list[str] = field(default_factory=list)
    consequences: list[Problem] = field(default_factory=list)

    @property
    def summary(self) -> str:
        return summary_of(self.finding.message)


@dataclass
class Cause:
    """Problems that one fix would mend, or one fix made in several places. The first stands for all."""

    problems: list[Problem]

    @property
    def first(self) -> Problem:
        return self.problems[0]

    @property
    def weight(self) -> Weight:
        return self.first.weight

    @property
    def code(self) -> str:
        return self.first.finding.code

    @property
    def places(self) -> list[str]:
        return list(dict.fromkeys(each.finding.place for each in self.problems if each.finding.place))

    @property
    def checks(self) -> list[str]:
        return list(dict.fromkeys(check for each in self.problems for check in each.checks))

    @property
    def consequences(self) -> list[Problem]:
        return [later for each in self.problems for later in each.consequences]

    @property
    def reach(self) -> str:
        """A sentence on the checks that it holds back, unless that is one check."""
        checks = set(self.checks)
        for later in self.consequences:
            checks.update(later.checks)
        if len(checks) < 2 or self.weight in ("warning", "accepted"):
            return ""
        return f"{count(len(checks), 'check')} did not pass because of this."


def causes(record: Record, *, merge_alike: bool = True) -> list[Cause]:
    """The worst first, and otherwise in the order of the checks."""
    kinds = grouped(_root_problems(record), lambda problem: (problem.weight, problem.finding.code))
    found = []
    for problems in kinds.values():
        for alike in grouped(problems, lambda problem: pattern_of(problem.finding.message)).values():
            # Two checks may fail with the same last words for reasons that have nothing in common.
            if merge_alike and len(alike) >= _MANY and alike[0].weight not in ("FAIL", "ERROR"):
                found.append(Cause(alike))
            else:
                found += map(Cause, grouped(alike, _wording).values())
    return sorted(found, key=lambda cause: _ORDER.index(cause.weight))


def _wording(problem: Problem) -> str:
    return problem.summary if problem.finding.code else problem.finding.message


def _root_problems(record: Record) -> list[Problem]:
    """Each distinct problem that follows from no earlier one."""
    known: dict[object, Problem] = {}
    roots = [Problem("warning", warning) for warning in record.warnings]
    failures = _Failures()
    for check in record.checks:
        new = []
        for problem in _problems_of(check):
            key = (problem.weight, problem.finding.code, problem.finding.place, _wording(problem))
            if key not in known:
                known[key] = problem
                problem.artifacts = [artifact.path for artifact in check.artifacts]
                if origin := failures.origin_of(problem, check):
                    origin.consequences.append(problem)
                else:
                    new.append(problem)
            known[key].checks.append(check.id)
        # They are added only now, since what one check finds is never put down to its other findings.
        for problem in new:
            failures.add(problem, check)
        roots += new
    return roots


def _problems_of(check: Check) -> Iterator[Problem]:
    accepted = set(check.accepted)
    for position, finding in enumerate(check.findings):
        weight: Weight = "warning" if finding.warning else "error"
        message = finding.message
        # A fault that stopped the check has its last finding, and then what the command did, in the reason.
        if position == len(check.findings) - 1 and (rest := (check.reason or "").partition(f"{finding}\n`")[2]):
            message += f"\n`{rest}"
        message = without_temporary_paths(message)
        file = finding.file and without_temporary_paths(finding.file)
        shown = msgspec.structs.replace(finding, message=message, file=file)
        yield Problem("accepted" if position in accepted else weight, shown)
    if needs_reason(check) and check.status != "PASS" and check.status != "ACCEPTED":
        yield Problem(check.status, Finding("", without_temporary_paths(check.reason or "no reason recorded")))


class _Failures:
    """The failures so far, under each key by which a later problem may be traced to one of them."""

    def __init__(self) -> None:
        self._by_key: dict[tuple[object, ...], tuple[Problem, str]] = {}

    def add(self, problem: Problem, check: Check) -> None:
        if problem.weight not in ("error", "FAIL", "ERROR"):
            return
        finding = problem.finding
        keys: list[tuple[object, ...]] = [
            ("check", check.id.partition("[")[0]),
            ("subject", check.suite, _subject_of(check)),
            ("fault", check.suite, _subject_of(check), finding.code, finding.file),
            ("line", finding.file, finding.line),
        ]
        if finding.code:
            keys += [("words", words) for words in _quotable(problem.summary)]
        if finding.code.endswith(("-dropped", "-refused")):
            keys += [("dropped", word) for word in problem.summary.split() if "/" in word]
            if finding.line in (None, 1):  # further down, it may be one entry of a config that is otherwise read
                keys.append(("dropped", finding.file))
        for key in keys:
            self._by_key.setdefault(key, (problem, check.suite))

    def origin_of(self, problem: Problem, check: Check) -> Problem | None:
        finding, subject = problem.finding, _subject_of(check)
        keys: list[tuple[object, ...]] = []
        if problem.weight == "error" and finding.line:
            # A runtime trips over the very line that an earlier suite has found fault with.
            origin, suite = self._by_key.get(("line", finding.file, finding.line), (None, ""))
            if origin and suite != check.suite:
                return origin
        if problem.weight == "error" and finding.file and subject:
            # Another scenario of the same agent or installer shows the same fault in the same file.
            keys.append(("fault", check.suite, subject, finding.code, finding.file))
        if problem.weight == "error" and finding.file and not finding.line and check.evidence_class == "RUNTIME":
            # A runtime misses a file that it was known to drop.
            keys.append(("dropped", finding.file))
        if problem.weight == "NOT RUN":
            # The reason names a check that failed, or an agent for which one did.
            keys += [("check", name) for name in _CHECK_NAME.findall(problem.summary)]
            if subject and repr(subject) in problem.summary:
                keys.append(("subject", check.suite, subject))
        if problem.weight in ("FAIL", "NOT RUN"):
            # The reason quotes what a finding has said already.
            keys += [("words", words) for words in _quotable(problem.summary)]
        for key in keys:
            if key in self._by_key:
                return self._by_key[key][0]
        return None


def _subject_of(check: Check) -> str:
    """What stands in brackets in its id."""
    return check.id.partition("[")[2].removesuffix("]")


def _quotable(summary: str) -> list[str]:
    """The summary and what follows its first colon, where they are too long to recur by chance."""
    return [words for words in (summary, summary.partition(": ")[2]) if len(words) >= 40]
