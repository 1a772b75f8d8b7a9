"""Turns what happened to a check into its status, in the process that ran it."""

from __future__ import annotations

import functools
import inspect
import sys
import time
from collections.abc import Generator
from dataclasses import dataclass, field

import msgspec
import pytest

from pytest_olympus.disk import disk_full_reason, is_disk_full
from pytest_olympus.errors import OlympusError, PackFault
from pytest_olympus.evidence.record import Check, EvidenceClass, Status, Times, status_of
from pytest_olympus.findings import Finding
from pytest_olympus.fixtures.evidence import EVIDENCE, evidence_of
from pytest_olympus.qualification import internals
from pytest_olympus.qualification.messages import Outcome
from pytest_olympus.qualification.results.evidence import Evidence, Found
from pytest_olympus.qualification.selection.checks import Candidate
from pytest_olympus.qualification.selection.collection import CANDIDATE
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.redaction import REDACTED, redact, scrubbed
from pytest_olympus.sandbox import clock
from pytest_olympus.sandbox.processes.output import excerpt
from pytest_olympus.terminal_text import printable

RANK: dict[Status, int] = {"PASS": 0, "ACCEPTED": 1, "NOT RUN": 2, "ERROR": 3, "FAIL": 4}

_UNEXPLAINED = "which is not a pass; declare what it needs with @pytest.mark.olympus_requires, or fix it"


@dataclass
class _Progress:
    began: float = field(default_factory=time.time)
    waited: float = field(default_factory=clock.waited)
    worked: float = 0.0
    status: Status = "PASS"
    reasons: list[str] = field(default_factory=list)
    was_called: bool = False
    was_reported: bool = False
    is_explained: bool = True

    def note(self, status: Status, reason: str) -> None:
        self.status = max(self.status, status, key=RANK.__getitem__)
        if reason not in self.reasons:
            self.reasons.append(reason)


class Outcomes:
    """The status comes from the exception itself, so no later hook can turn a failure into a pass."""

    def __init__(self, subject: Subject, *, is_remote: bool) -> None:
        self._subject, self._is_remote = subject, is_remote
        self._progress = _Progress()

    def pytest_runtest_logstart(self) -> None:
        self._progress = _Progress()

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, object, object]:
        test = pyfuncitem.obj

        @functools.wraps(test)
        def call(*args: object, **kwargs: object) -> None:
            __tracebackhide__ = True
            if (returned := test(*args, **kwargs)) is not None:
                raise PackFault(f"the test returned {returned!r:.200} instead of asserting it")

        if not inspect.iscoroutinefunction(test):
            pyfuncitem.obj = call
        try:
            return (yield)
        finally:
            pyfuncitem.obj = test

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        raised = call.excinfo
        report = yield
        # pytest's unittest support sets the exception only inside this hook.
        raised = raised or call.excinfo
        check, evidence, progress = item.stash[CANDIDATE], evidence_of(item), self._progress
        progress.worked += call.duration
        progress.was_called |= call.when == "call"
        for error in _leaves(raised.value) if raised else ():
            self._judge(error, call.when, check, evidence, report)
        if report.failed and not raised:
            progress.note("FAIL", report.longreprtext)
        elif report.skipped and not raised:
            progress.note("FAIL", f"was skipped, {_UNEXPLAINED}")
        if call.when != "setup" and (faults := evidence.record(evidence.findings)):
            progress.note("FAIL", "\n".join(map(str, faults)))
        _agree(report, progress)
        _scrub(report)
        if call.when == "teardown" or progress.status != "PASS":
            outcome = self._outcome(check, evidence, is_final=call.when == "teardown")
            report.olympus = msgspec.msgpack.encode(outcome)  # type: ignore[attr-defined]
        if call.when == "teardown":
            del item.stash[EVIDENCE]
        return report

    def _judge(
        self, error: BaseException, phase: str, check: Candidate, evidence: Evidence, report: pytest.TestReport
    ) -> None:
        note = self._progress.note
        if isinstance(error, PackFault) and error.findings and not evidence.record(error.findings):
            note("ACCEPTED" if phase == "call" else "NOT RUN", f"stopped at an accepted finding: {error}")
        elif isinstance(error, Found):
            return
        elif isinstance(error, OlympusError):
            note(status_of(error), str(error))
        elif is_disk_full(error):
            note("NOT RUN", disk_full_reason(error))
        elif isinstance(error, pytest.skip.Exception):
            note("FAIL", f"was skipped ({error.msg}), {_UNEXPLAINED}")
        elif hasattr(report, "wasxfail") or isinstance(error, pytest.xfail.Exception):
            note("FAIL", f"is an expected failure ({error}), {_UNEXPLAINED}")
        elif internals.is_timeout(error):
            note("FAIL", f"{error} Raise the limit with `timeout` in olympus.yaml or @pytest.mark.timeout.")
            self._progress.is_explained &= check.is_standard
        else:
            is_assertion = isinstance(error, AssertionError | pytest.fail.Exception)
            is_the_packs = phase == "call" and (is_assertion or not check.is_standard)
            where = {"setup": "during set-up: ", "teardown": "during clean-up: "}.get(phase, "")
            note("FAIL" if is_the_packs else "ERROR", f"{where}{_described(error)}")
            self._progress.is_explained &= check.is_standard
            if not (check.is_standard and is_the_packs):
                evidence.attach("traceback.txt", printable(report.longreprtext))

    def _outcome(self, check: Candidate, evidence: Evidence, *, is_final: bool) -> Outcome:
        progress = self._progress
        if is_final and not progress.was_called and progress.status == "PASS":
            progress.note("NOT RUN", "was set up but never called")
        accepted = [position for position, is_accepted in enumerate(evidence.findings.values()) if is_accepted]
        excused = any(is_accepted and not finding.warning for finding, is_accepted in evidence.findings.items())
        ended = time.time()
        worked = max(0.0, progress.worked - (clock.waited() - progress.waited))
        result = Check(
            check.id,
            check.suite,
            "ACCEPTED" if progress.status == "PASS" and excused else progress.status,
            scrubbed(excerpt("\n".join(progress.reasons))) if progress.reasons else None,
            _evidence_class(check, evidence),
            findings=[_cleaned(finding) for finding in evidence.findings],
            accepted=accepted,
            times=Times(round(worked, 6), round(max(ended - progress.began, progress.worked), 6)),
            ran_on=sys.platform if self._is_remote else None,
            tools=dict(self._subject.tools),
            context=list(evidence.costs),
        )
        artifacts = []
        if is_final:
            artifacts, evidence.artifacts = evidence.artifacts, []
            self._subject.tools.clear()
        return Outcome(result, is_final, artifacts, result.tools, (progress.began, ended), progress.is_explained)


def _agree(report: pytest.TestReport, progress: _Progress) -> None:
    """Make pytest's own report say the same, for `-x`, `--junitxml` and the progress line."""
    is_fault = progress.status in ("FAIL", "ERROR")
    if is_fault and not report.failed and not progress.was_reported:
        report.outcome, report.longrepr = "failed", scrubbed("\n".join(progress.reasons))
        vars(report).pop("wasxfail", None)
    elif report.failed and progress.status == "ACCEPTED":
        report.outcome, report.longrepr = "passed", None
    progress.was_reported |= report.failed


def _scrub(report: pytest.TestReport) -> None:
    """A traceback keeps its form and colours unless it holds a secret, or text that would act on a terminal."""
    report.sections[:] = [(title, scrubbed(text)) for title, text in report.sections]
    if report.failed:
        text = report.longreprtext
        if REDACTED in (cleaned := scrubbed(text)) or printable(text) != text:
            report.longrepr = cleaned


def _described(error: BaseException) -> str:
    if isinstance(error, pytest.FixtureLookupError):  # its own text is a tuple of reprs
        return error.msg or f"there is no fixture {error.argname!r}"
    return f"{type(error).__name__}: {error}"


def _leaves(error: BaseException) -> list[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        return [leaf for inner in error.exceptions for leaf in _leaves(inner)]
    return [error]


def _evidence_class(check: Candidate, evidence: Evidence) -> EvidenceClass:
    if check.is_command:
        return check.profile_class
    if "RUNTIME" in evidence.kinds and "runtime" in check.markers and "MOCK" not in evidence.kinds:
        return "RUNTIME"
    if evidence.kinds == {"LIVE"}:
        return "LIVE"
    return "SYNTHETIC" if evidence.kinds else "STATIC"


def _cleaned(finding: Finding) -> Finding:
    file = finding.file and redact(finding.file.encode(errors="backslashreplace").decode())
    return msgspec.structs.replace(finding, message=scrubbed(finding.message), file=file)
