"""Misbehaving scripts trip the Olympus pack's rules on the real binaries, and its corpus is what they recorded."""

import re
from pathlib import Path

import pytest

from ci.record_traces import SCENARIOS
from pytest_olympus.findings import Code
from pytest_olympus.traces import codes
from pytest_olympus.traces.cases import read_case

CORPUS = Path(__file__).parents[2] / "corpus" / "traces"
MISBEHAVING = [
    pytest.param(scenario, id=scenario.name, marks=pytest.mark.olympus_requires(scenario.runtime))
    for scenario in SCENARIOS
    if scenario.findings
]


@pytest.mark.runtime
@pytest.mark.parametrize("scenario", MISBEHAVING)
def test_a_misbehaving_script_trips_its_rule(scenario, request, judge):
    family = scenario.play(request.getfixturevalue(f"{scenario.runtime}_runtime"))
    trace = judge.trace(family, scenario.rules)
    assert {violation.finding.code for violation in trace.violations} == set(scenario.findings)
    assert family.complete != scenario.unconfirmed


def test_every_code_that_a_runtime_can_show_has_a_script():
    declared = {code.name for code in vars(codes).values() if isinstance(code, Code)}
    unscripted = declared - {code for scenario in SCENARIOS for code in scenario.findings}
    assert unscripted == {codes.CONSUMED_TWICE.name, codes.MISSED.name, codes.UNKNOWN_ROLE.name}


def test_the_recorded_cases_are_those_of_the_scripts_and_none_is_live():
    cases = {
        file.relative_to(CORPUS).with_suffix("").as_posix(): read_case(file).case for file in CORPUS.rglob("*.yaml")
    }
    recorded = {name: (case.findings, case.rules) for name, case in cases.items() if case.family}
    assert recorded == {scenario.name: (scenario.findings, scenario.stored_rules) for scenario in SCENARIOS}
    assert [name for name, case in cases.items() if case.live] == []


def test_the_corpus_holds_no_path_or_id_of_the_machine_that_recorded_it():
    private = re.compile(r"""[\s'"\[]/\w+/|ses_|call_""")
    assert [file.name for file in CORPUS.rglob("*.yaml") if private.search(file.read_text(encoding="utf-8"))] == []
