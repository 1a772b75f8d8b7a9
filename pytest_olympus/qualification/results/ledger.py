"""The controller's account of a run: a planned check that brought no result is NOT RUN, never absent."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import msgspec
import pytest

from pytest_olympus.disk import is_disk_full
from pytest_olympus.evidence.bundle import Bundle
from pytest_olympus.evidence.record import Check
from pytest_olympus.evidence.views.terminal import picked_lines
from pytest_olympus.qualification import internals
from pytest_olympus.qualification.messages import Outcome, Plan, Planned, WorkerReport
from pytest_olympus.qualification.results.outcomes import RANK
from pytest_olympus.qualification.startup.interpreter import keep_folder_off_workers_path
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.redaction import redact, scrubbed
from pytest_olympus.terminal_text import one_line

if TYPE_CHECKING:
    from pytest_olympus.qualification.selection.collection import Collection

_CHECKS_A_SWEEP = 250


class Ledger:
    collection: Collection | None = None

    def __init__(self, subject: Subject, bundle: Bundle) -> None:
        self.subject = subject
        self.tools: dict[str, str] = {}
        self.outcomes: dict[str, Outcome] = {}
        """By node id."""
        self.settled: dict[str, Check] = {}
        """Results about the run itself, by id."""
        self.kept_folders: dict[str, str] = {}
        """What the sandbox says of a failed check's work folder, by node id."""
        self.printed: set[str] = set()
        """The ids of the checks whose failure pytest has shown in the terminal."""
        self.told_reasons = False
        """Whether a changed run said why it picked its checks before it ran them. Under `-n` it learns that later."""
        self.disk_full: BaseException | None = None
        """The error that ended the session, if it says that a disk is full."""
        self._bundle = bundle
        self._workers_plan: Plan | None = None
        self._crashed: dict[str, str] = {}
        self._lost_workers: list[str] = []
        self._phases: list[pytest.TestReport] = []
        self._stopped = "the run ended before it"

    @property
    def plan(self) -> Plan | None:
        return (self.collection and self.collection.plan) or self._workers_plan

    def broke(self, name: str, reason: str) -> None:
        self.settled[name] = Check(f"run::{name}", "run", "ERROR", scrubbed(reason))

    def checks(self, reused: dict[str, Check]) -> list[Check]:
        """A result for all that the run owed, in the order of the plan."""
        plan = self.plan
        if len(self._lost_workers) > len(self._crashed):
            self.broke("workers", self._lost_workers[-1])
        if plan is None:
            lost = [Check(node, "run", "ERROR", reason) for node, reason in self._crashed.items()]
            unknown = Check("run::collection", "run", "NOT RUN", "the run ended before it knew which checks it owed")
            seen = [self._finished(outcome) for outcome in self.outcomes.values()]
            return [*seen, *lost, *(self.settled.values() or [unknown])]
        planned = [reused[check.id] if check.reused else self._result(check) for check in plan.checks]
        return [*planned, *plan.settled, *self.settled.values()]

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        # Warnings, live logs and the parameters in node ids reach the terminal without passing through a report.
        internals.filter_terminal(session.config, redact)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        internals.resume_collector()
        # Progress lines are named after suites, which are no paths to be made relative to the current folder.
        if reporter := session.config.pluginmanager.get_plugin("terminalreporter"):
            reporter.startpath = session.config.rootpath
            if self.plan:
                self.told_reasons = True
                for line in picked_lines(self.plan.reasons):
                    reporter.write_line(one_line(line))
            if session.config.option.durations is None:
                self._phases = reporter.stats.setdefault("", [])

    def pytest_runtest_logfinish(self) -> None:
        # pytest would keep every passed set-up and clean-up to the end, only to show its output or its duration.
        self._phases[-2:] = [report for report in self._phases[-2:] if report.sections]
        if len(self.outcomes) % _CHECKS_A_SWEEP == _CHECKS_A_SWEEP - 1:
            internals.sweep_garbage()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if kept := dict(report.sections).get("work folder, kept"):
            self.kept_folders[report.nodeid] = kept
        # Taken off the report, which pytest keeps to the end of the run.
        if (packed := vars(report).pop("olympus", None)) is None:
            if internals.is_worker_crash(report):
                self._crashed[report.nodeid] = report.longreprtext
            return
        outcome = msgspec.msgpack.decode(packed, type=Outcome)
        outcome.check.artifacts = [self._bundle.add(outcome.check.id, *artifact) for artifact in outcome.artifacts]
        self.tools |= outcome.tools
        outcome.artifacts, outcome.tools = [], {}
        # With --dist=each, or a plugin that reruns failures, a check runs again. Its worst result stands.
        earlier = self.outcomes.get(report.nodeid)
        if not (earlier and earlier.final and RANK[earlier.check.status] > RANK[outcome.check.status]):
            self.outcomes[report.nodeid] = outcome

    @pytest.hookimpl(tryfirst=True)
    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if is_disk_full(excinfo.value):
            self.disk_full = excinfo.value
            pytest.exit("a disk is full")  # before pytest prints the traceback
        self.broke("pytest", f"pytest itself failed: {excinfo.exconly()}")

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._stopped = f"the run was interrupted before it ended ({scrubbed(excinfo.exconly())})"

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if internals.is_worker_disagreement(report):
            self.broke("workers", report.longreprtext)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        options = session.config.option
        if options.collectonly or options.setuponly:
            self._stopped = "pytest was told not to run it"
        elif options.maxfail and session.testsfailed >= options.maxfail:
            self._stopped = "the run stopped at an earlier failure"

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None]:
        """pytest keeps its tracebacks for the pack's own tests. Findings are shown once, grouped, further down."""
        stats = terminalreporter.stats
        whole = {kind: reports for kind, reports in stats.items() if kind in ("failed", "error")}
        for kind, reports in whole.items():
            stats[kind] = [report for report in reports if not self._is_explained(report)]
            if terminalreporter.config.option.tbstyle != "no":
                self.printed.update(self.outcomes[report.nodeid].check.id for report in stats[kind])
        try:
            return (yield)
        finally:
            stats.update(whole)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, config: pytest.Config) -> None:
        internals.send_no_packages_to_workers(config)
        keep_folder_off_workers_path(config)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if packed := getattr(node, "workeroutput", {}).get("olympus"):
            report = msgspec.msgpack.decode(packed, type=WorkerReport)
            self._workers_plan = self._workers_plan or report.plan
            self.settled |= {check.id: check for check in report.settled}
        elif error:
            self._lost_workers.append(f"worker {node.gateway.id} was lost: {error}")

    def _is_explained(self, report: pytest.TestReport | pytest.CollectReport) -> bool:
        outcome = self.outcomes.get(report.nodeid)
        return isinstance(report, pytest.CollectReport) or outcome is None or outcome.is_explained

    def _result(self, planned: Planned) -> Check:
        if outcome := self.outcomes.get(planned.node):
            check = self._finished(outcome)
        else:
            check = Check(planned.id, planned.suite, "NOT RUN", planned.left_out or self._stopped)
        if planned.node in self._crashed:
            check.status, check.reason = "ERROR", self._crashed[planned.node]
        if check.status == "NOT RUN":
            check.evidence_class = planned.evidence_class
        check.only_on = planned.only_on
        return check

    def _finished(self, outcome: Outcome) -> Check:
        if outcome.check.held and not outcome.final:
            return msgspec.structs.replace(outcome.check, status="NOT RUN", reason=self._stopped)
        return outcome.check
