"""A case as one check of a qualification: its trials, its evidence and its status."""

from __future__ import annotations

from functools import partial
from itertools import count

import msgspec
import pytest

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.fixtures.evidence import evidence_of
from pytest_olympus.live import codes
from pytest_olympus.live.cases import Case, NamedCase
from pytest_olympus.live.judging import Expectation
from pytest_olympus.live.record import Trial
from pytest_olympus.live.series import Series
from pytest_olympus.live.statistics import wilson
from pytest_olympus.qualification.live.session import LiveSession
from pytest_olympus.traces.artifact import artifact_name, encode_family

_MOST_REASONS = 5


class LiveCase:
    def __init__(self, session: LiveSession, item: pytest.Item) -> None:
        self._session, self._item = session, item
        self._numbers = count(1)

    def __call__(self, expect: Expectation | None = None, /, **keys: object) -> None:
        """`expect` is given each finished trial, which fails if an assertion in it does."""
        __tracebackhide__ = True
        try:
            case = msgspec.convert(keys, Case)
        except msgspec.ValidationError as error:
            raise InputError(f"live_case() takes the keys of a case: {error}") from None
        file = self._session.subject.setup.relative(self._item.path)
        if expect:
            expect = partial(_fail_by_assertion, expect)
        self.check(NamedCase(self._item.nodeid, case, file), expect)

    def check(self, named: NamedCase, expect: Expectation | None = None) -> None:
        __tracebackhide__ = True
        evidence = evidence_of(self._item)
        evidence.rests_on("LIVE")
        series = self._session.series(named, expect)
        try:
            series.run_until_settled()
        finally:
            self._keep(series)
        if series.has_failed:
            first, *others = series.reasons("FAIL")[:_MOST_REASONS]
            message = "\n".join([f"{series.count('PASS')} of {series.judged} trials passed. {first}", *others])
            evidence.judge([codes.RATE.error(message, named.file)])
        elif not series.has_passed:
            why = series.halted or "; ".join(series.reasons("NOT RUN")[:_MOST_REASONS])
            raise NotRun(f"{why}. So far: {series.summary()}" if series.trials else why)

    def _keep(self, series: Series) -> None:
        evidence, call = evidence_of(self._item), next(self._numbers)
        prefix = "" if call == 1 else f"case-{call}-"
        trials = []
        for number, each in enumerate(series.trials, 1):
            name = artifact_name(f"{prefix}trial-{number}")
            evidence.attach(name, encode_family(each.trial.family, each.judgement.rulings))
            outcome = {"status": each.judgement.status, "reasons": each.judgement.reasons, "reused": each.is_reused}
            trials.append(outcome | msgspec.structs.asdict(each.trial) | {"family": name})
        passed = series.count("PASS")
        totals = {"passed": passed, "judged": series.judged, "needed": series.case.needed}
        interval = wilson(passed, series.judged) if series.judged else None
        evidence.attach(
            f"{prefix}trials.json", totals | {"interval": interval, "errors": series.errors, "trials": trials}
        )
        if series.trials:
            is_reused = all(each.is_reused for each in series.trials)
            self._item.user_properties.append(("olympus_live", (series.summary(), is_reused)))


def _fail_by_assertion(expect: Expectation, trial: Trial) -> object:
    """`pytest.fail` and `pytest.raises` would end the whole case at its first failed trial, whatever `at_least` is."""
    try:
        return expect(trial)
    except pytest.fail.Exception as failure:
        raise AssertionError(str(failure)) from None
