"""Plays each scenario and writes its case. It is a pytest module because the drivers are fixtures."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from ci.record_traces import SCENARIOS
from ci.record_traces.scenario import Scenario
from pytest_olympus.traces.cases import Case
from pytest_olympus.traces.recording import anonymise, write_case

if TYPE_CHECKING:
    from pytest_olympus.qualification.results.judging import Judge

CORPUS = Path(__file__).parents[2] / "corpus" / "traces"


@pytest.mark.runtime
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.name)
def test_record(scenario: Scenario, request: pytest.FixtureRequest, judge: Judge) -> None:
    runtime = request.getfixturevalue(f"{scenario.runtime}_runtime")
    family = scenario.play(runtime)
    trace = judge.trace(family, scenario.rules)
    assert {violation.finding.code for violation in trace.violations} == set(scenario.findings)
    about = f"{scenario.about} Recorded from {scenario.runtime} {runtime.version} under the scripted model."
    case = Case(about=about, rules=scenario.stored_rules, findings=scenario.findings)
    case.family, case.unconfirmed = anonymise(family), scenario.unconfirmed
    write_case(CORPUS / f"{scenario.name}.yaml", case)
