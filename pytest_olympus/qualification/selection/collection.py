"""Collects the standard suites beside the pack's own, and writes down the plan before anything can be left out."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path, PurePath

import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.evidence.record import Check, Status
from pytest_olympus.pack.config import live
from pytest_olympus.qualification.messages import WORKERS_NODES, Plan, Planned, RunSpec
from pytest_olympus.qualification.selection import checks
from pytest_olympus.qualification.selection.checks import Candidate
from pytest_olympus.qualification.selection.misnamed import misnamed_test_files
from pytest_olympus.qualification.selection.narrowing import narrow
from pytest_olympus.qualification.selection.profiles import MARKERS, is_live, profiles_of, selects
from pytest_olympus.qualification.selection.standard_suites import (
    StandardModule,
    StandardSuite,
    standard_modules,
    standard_suites,
)
from pytest_olympus.qualification.startup.validation import test_files
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.redaction import scrubbed
from pytest_olympus.terminal_text import one_line, printable

CANDIDATE = pytest.StashKey[Candidate]()

_UNBUILT = "the pack exists only after `prepare` or its installer has run, which FAST never does; use FULL"
_MISNAMED = "holds tests, but only files named test_*.py or *_test.py are collected; rename it"


class Collection:
    def __init__(self, subject: Subject, spec: RunSpec, suites: list[str]) -> None:
        self.plan: Plan | None = None
        self._subject, self._spec, self._suites = subject, spec, [Path(suite) for suite in suites]
        self._offered: list[StandardSuite] = []
        """The standard suites that have checks for this profile."""
        self._items: list[pytest.Item] = []
        self._seen: set[Path] = set()
        self._broken: list[Path] = []
        self._settled: dict[str, Check] = {}
        self._in_any_suite: set[str] = set()
        """The ids of settled results that may hide checks of any suite."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        config.args = [str(suite) for suite in self._suites]

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        # The shields must see the fixtures that are visible everywhere, so the session is collected first.
        try:
            report = yield
        except SystemExit as error:
            report = pytest.CollectReport(collector.nodeid, "failed", f"{error!r} during collection", [])
        if isinstance(collector, pytest.Session) and report.passed:
            self._offered = self._standard_suites()
            configured = [suite for suite in self._offered if suite.is_configured(self._subject.setup.config)]
            report.result[:0] = standard_modules(collector, configured, self._spec.profile)
        if report.failed:
            self._settle_file(collector, "ERROR", f"could not be collected:\n{report.longreprtext}")
        elif report.skipped:
            why = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
            self._settle_file(collector, "NOT RUN", f"was skipped during collection ({why})")
        elif not report.result and _is_passed_over(collector):
            self._settle_file(collector, "NOT RUN", f"has a class, {collector.name}, whose constructor hides its tests")
        self._seen.add(collector.path)
        return report

    def pytest_make_parametrize_id(self, val: object) -> str | None:
        """pytest prints ids as they are, and a parameter may be the name of any file of the pack."""
        return one_line(val) if isinstance(val, str) and not val.isprintable() else None

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._items.append(item)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> Generator[None]:
        standard = [(item, list(item.own_markers)) for item in self._items if item.getparent(StandardModule)]
        yield
        # Conftests often mark every item that they are shown.
        for item, markers in standard:
            item.own_markers[:] = markers
        try:
            self.plan = self._plan(items)
        except InputError as error:
            raise pytest.UsageError(printable(str(error))) from None
        running = {planned.node for planned in self.plan.checks if not (planned.left_out or planned.reused)}
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in running])
        items[:] = [item for item in items if item.nodeid in running]
        # xdist wants the same order on every worker, and the order of a set of parameters differs between processes.
        if order := getattr(config, "workerinput", {}).get(WORKERS_NODES):
            by_node = {item.nodeid: item for item in items}
            items[:] = [by_node[node] for node in order if node in by_node]

    def _standard_suites(self) -> list[StandardSuite]:
        if is_live(self._spec.profile, self._subject.setup):
            return [suite for suite in standard_suites() if live.MARKER in suite.markers]
        left_out = {"live"} if self._spec.changes else {"live", "changes"}
        if self._subject.is_unbuilt:
            self._settled["agents"] = Check("agents::built", "agents", "NOT RUN", _UNBUILT)
            left_out.add("agents")
        suites = [suite for suite in standard_suites() if suite.has_checks_in(self._spec.profile)]
        if self._is_for_documents:  # every standard check that reads a document is in FAST
            suites = [suite for suite in suites if suite.has_checks_in("FAST")]
        return [suite for suite in suites if suite.name not in left_out]

    @property
    def _is_for_documents(self) -> bool:
        """Whether this is a changed run with nothing but documents to judge. It collects only a part of its profile."""
        changes = self._spec.changes
        return changes is not None and changes.files == changes.documents and not self._spec.suites

    def _plan(self, kept: list[pytest.Item]) -> Plan:
        spec, setup = self._spec, self._subject.setup
        found = checks.candidates(list(dict.fromkeys([*self._items, *kept])), setup, self._suites)
        self._settle_the_unreachable(found)
        expression = profiles_of(setup)[spec.profile] if spec.profile else None
        required = [check for check in found if expression is None or selects(expression, check.markers)]
        if setup.config.live and not is_live(spec.profile, setup):
            required = _without_live(required, spec.suites or [])
        settled = list(filter(self._is_named, self._settled.values()))
        chosen, suites, reasons = narrow(found, required, spec, self._subject, knows_all=not settled)
        plan = Plan(settled=settled, suites=suites, reasons=reasons)
        if spec.profile and not self._is_for_documents:
            # What could not be collected is owed too, or shards would add up to a pass without it.
            plan.required = [check.id for check in required if not check.is_diff_check]
            plan.required += [check.id for check in self._settled.values()]
        remaining = set(kept)
        for check in chosen:
            check.item.stash[CANDIDATE] = check
            plan.checks.append(self._planned(check, is_kept=check.item in remaining))
        plan.not_configured = self._not_configured(found)
        plan.whole_suites = self._whole_suites(found, chosen)
        return plan

    def _planned(self, check: Candidate, *, is_kept: bool) -> Planned:
        planned = Planned(check.id, check.suite, check.item.nodeid, check.profile_class, check.depends, check.only_on)
        if not is_kept:
            planned.left_out = "left out by -k, -m, --deselect or a conftest"
        elif not check.is_diff_check:  # its result depends on the base, which is in no key
            planned.reused = self._spec.reusable.get(check.id) == planned.depends
        return planned

    def _not_configured(self, found: list[Candidate]) -> list[str]:
        """The standard suites that have checks for this profile, and made none for this pack."""
        configured = {check.item.nodeid.partition("::")[0] for check in found if check.is_standard}
        configured |= {"checks", "changes"}
        return [suite.name for suite in self._offered if suite.name not in configured]

    def _whole_suites(self, found: list[Candidate], chosen: list[Candidate]) -> list[str]:
        partial = {check.suite for check in found if CANDIDATE not in check.item.stash}
        partial |= {suite.name for suite in standard_suites() if not suite.lies_wholly_in(self._spec.profile)}
        return sorted({check.suite for check in chosen} - partial)

    def _is_named(self, settled: Check) -> bool:
        names = self._spec.suites
        if not names or settled.id in self._in_any_suite or settled.id in names:
            return True
        # A file that was not collected may hold any check of its suite.
        suites = (name.partition("::")[0] if settled.id.endswith(".py") else name for name in names)
        return not {settled.suite, f"test_{settled.suite}"}.isdisjoint(suites)

    def _settle_the_unreachable(self, found: list[Candidate]) -> None:
        """Tests whose markers cannot work, and test files that pytest never looked at."""
        expressions = profiles_of(self._subject.setup).values()
        for check in list(found):
            inputs = check.item.iter_markers("olympus_inputs")
            if check.markers.isdisjoint(MARKERS) and not any(selects(text, check.markers) for text in expressions):
                reason = "has no profile marker, so it would never run; add @pytest.mark.fast, .full or .runtime"
            elif any(mark.kwargs or not all(isinstance(g, str | PurePath) for g in mark.args) for mark in inputs):
                # It would match no file, so the check's pass would be reused whatever changed.
                reason = "must give olympus_inputs each glob as an argument of its own, not in a list or by keyword"
            else:
                continue
            self._settled[check.id] = Check(check.id, check.suite, "ERROR", reason)
            found.remove(check)
        for path in (path for suite in self._suites for path in test_files(suite)):
            if path not in self._seen and not any(map(path.is_relative_to, self._broken)):
                self._settle(path, checks.suite_of(path, self._suites), "NOT RUN", "was not collected")
        for path in misnamed_test_files(self._suites, self._items):
            self._settle(path, checks.suite_of(path, self._suites), "NOT RUN", _MISNAMED)

    def _settle_file(self, collector: pytest.Collector, status: Status, what: str) -> None:
        self._broken.append(collector.path)
        if isinstance(collector, StandardModule):
            check = Check(f"{collector.name}::{collector.path.name}", collector.name, status, scrubbed(what))
            self._settled[check.id] = check
            self._in_any_suite.add(check.id)
        else:
            self._settle(collector.path, checks.suite_of(collector.path, self._suites), status, what)

    def _settle(self, path: Path, suite: str, status: Status, what: str) -> None:
        name = printable(self._subject.setup.relative_to_base(path))
        self._settled[name] = Check(f"{suite}::{name}", suite, status, scrubbed(f"{name} {what}"))
        if not path.is_file() or b"olympus_suite" in path.read_bytes():
            self._in_any_suite.add(self._settled[name].id)


def _without_live(required: list[Candidate], names: list[str]) -> list[Candidate]:
    """No marker expression, suite name or changed file may spend money."""
    free = [check for check in required if live.MARKER not in check.markers]
    paid_suites = {"live", *(check.suite for check in required)} - {check.suite for check in free}
    for name in names:
        if name.partition("::")[0] in paid_suites:
            raise InputError(f"{name} pays a real model, so it runs only with --olympus-profile=LIVE")
    return free


def _is_passed_over(collector: pytest.Collector) -> bool:
    """pytest only warns of a test class that has a constructor, and leaves its tests out."""
    if type(collector) is not pytest.Class or not getattr(collector.obj, "__test__", True):
        return False
    return any(name.startswith("test") and callable(value) for name, value in vars(collector.obj).items()) and (
        collector.obj.__init__ is not object.__init__ or collector.obj.__new__ is not object.__new__
    )
