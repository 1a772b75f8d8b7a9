"""The LIVE profile in pytest. Only a session that `begin` was called for can reach a real model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_olympus.errors import InputError, OlympusError
from pytest_olympus.evidence.store import Store
from pytest_olympus.live.cases import NamedCase, find_cases, read_case
from pytest_olympus.live.judging import Expectation, TrialJudge
from pytest_olympus.live.plan import plan_lines
from pytest_olympus.live.series import Series
from pytest_olympus.live.trial import TrialRunner
from pytest_olympus.qualification.own_rules import own_rules
from pytest_olympus.redaction import learn_secret, scrubbed
from pytest_olympus.runtimes.budget import Budget
from pytest_olympus.terminal_text import one_line

if TYPE_CHECKING:
    from pytest_olympus.qualification.messages import RunSpec
    from pytest_olympus.qualification.results.ledger import Ledger
    from pytest_olympus.qualification.subject import Subject

LIVE_SESSION: pytest.StashKey[LiveSession] = pytest.StashKey()

_WORKERS_KEY = "olympus_live_key"


def begin(config: pytest.Config, subject: Subject, spec: RunSpec, ledger: Ledger | None, key: str) -> None:
    """Only the controller has a ledger, and the provider's key."""
    if spec.changes:
        raise pytest.UsageError("--olympus-changed never runs LIVE, which pays only for what has changed anyway")
    if spec.checkout:
        raise pytest.UsageError("LIVE cannot use remote workers, since they would not share its budget")
    session = config.stash[LIVE_SESSION] = LiveSession(config, subject, Path(spec.cwd), key)
    config.pluginmanager.register(session)
    if ledger:
        config.pluginmanager.register(_Reporter(config, session, ledger))


class LiveSession:
    def __init__(self, config: pytest.Config, subject: Subject, cwd: Path, key: str) -> None:
        assert subject.setup.config.live
        self.subject, self.settings = subject, subject.setup.config.live
        self.budget = Budget(self.settings.max_tokens, subject.scratch)
        self._config, self._store_folder = config, Store(cwd).folder
        self._key = key

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """A worker gets the key through its pipe, so that it is in no environment there."""
        node.workerinput[_WORKERS_KEY] = self._key

    def pytest_configure(self, config: pytest.Config) -> None:
        self._key = getattr(config, "workerinput", {}).pop(_WORKERS_KEY, self._key)
        learn_secret(self._key)

    def series(self, named: NamedCase, expect: Expectation | None = None) -> Series:
        pack = self.subject.pack
        runner = TrialRunner(pack, self.subject.setup, self.settings, self.budget, self.subject.scratch, self._key)
        judge = TrialJudge(named, runner, own_rules(self._config), expect)
        judge.check_case(named.runtime_in(pack))
        return Series(named, runner, judge, self._store_folder)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        # Each trial has a time limit of its own.
        for item in session.items:
            if "live_case" in getattr(item, "fixturenames", ()) and not item.get_closest_marker("timeout"):
                item.add_marker(pytest.mark.timeout(0))


class _Reporter:
    """Prints the plan before any check starts, and each case's result at the end."""

    def __init__(self, config: pytest.Config, session: LiveSession, ledger: Ledger) -> None:
        self._config, self._session, self._ledger = config, session, ledger
        self._has_announced = False
        self._results: defaultdict[str, list[tuple[str, bool]]] = defaultdict(list)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._announce([item.nodeid for item in session.items])

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._announce(ids)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            for name, value in report.user_properties:
                if name == "olympus_live" and isinstance(value, tuple):
                    self._results[report.nodeid].append(value)

    def pytest_sessionfinish(self) -> None:
        for node, results in self._results.items():
            if outcome := self._ledger.outcomes.get(node):
                outcome.check.reason = outcome.check.reason or scrubbed("\n".join(summary for summary, _ in results))
                outcome.check.reused = all(is_reused for _, is_reused in results)

    def pytest_terminal_summary(self) -> None:
        lines = []
        for node, results in self._results.items():
            if outcome := self._ledger.outcomes.get(node):
                lines += [f"{outcome.check.status:<8} {outcome.check.id}: {summary}" for summary, _ in results]
        budget = self._session.budget
        self._show([*lines, f"LIVE spent {budget.spent:,} of {budget.limit:,} tokens."])

    def _announce(self, nodes: Sequence[str]) -> None:
        if self._has_announced or not nodes:
            return
        self._has_announced = True
        cases = {f"live::test_case[{one_line(name)}]": name for name in find_cases(self._session.subject.setup)}
        planned: list[tuple[str, Series | str]] = []
        for node in nodes:
            if node in cases:
                planned.append((cases[node], self._series_or_fault(cases[node])))
            else:
                planned.append((node, "a test of the pack's own, which the estimate leaves out"))
        self._show(["", *plan_lines(self._session.settings, planned)])

    def _series_or_fault(self, name: str) -> Series | str:
        setup = self._session.subject.setup
        try:
            return self._session.series(read_case(name, find_cases(setup)[name], setup))
        except OlympusError as error:
            return f"cannot run: {error.problem if isinstance(error, InputError) else error}"

    def _show(self, lines: Iterable[str]) -> None:
        if reporter := self._config.pluginmanager.get_plugin("terminalreporter"):
            for line in lines:
                reporter.write_line(one_line(scrubbed(line)))
            reporter.flush()
