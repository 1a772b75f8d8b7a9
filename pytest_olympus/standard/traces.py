"""The `traces` suite: the pack's rules name its roles, and make of each case what the case expects."""

from __future__ import annotations

from pathlib import Path

import pytest

from pytest_olympus.pack.config.rules import overlay
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.qualification.results.judging import Judge
from pytest_olympus.traces.cases import read_case
from pytest_olympus.traces.corpus import find_cases
from pytest_olympus.traces.judge import require_judged
from pytest_olympus.traces.live import family_for, require_fresh
from pytest_olympus.traces.roles import unknown_roles

pytestmark = [
    pytest.mark.full,
    # A case can name a trace anywhere in the source, and a rule in a conftest may read the suites' data.
    pytest.mark.olympus_depends.with_args(lambda pack, **_: ["corpus", "product", "test-data"]),
]


def _has_rules(pack: Pack) -> bool:
    return pack.setup.config.rules is not None


def _cases(pack: Pack) -> dict[str, Path]:
    return find_cases(pack.setup)


@pytest.mark.olympus_when.with_args(_has_rules)
def test_rules_name_roles(pack: Pack, evidence: Evidence) -> None:
    setup = pack.setup
    assert setup.config.rules
    evidence.judge(unknown_roles(pack, setup.config.rules, setup.place()[0], setup.lines))


@pytest.mark.olympus_each("path", _cases)
def test_case(path: Path, pack: Pack, evidence: Evidence, judge: Judge) -> None:
    found, name = read_case(path), pack.setup.relative(path)
    live, changes = found.case.live, found.case.rules
    evidence.rests_on("LIVE" if live else "SYNTHETIC")
    if live:
        evidence.attach("credit.txt", f"Run with a real model by {live.by} on {live.on}.\n")
        require_fresh(live, found.family.runtime, pack)
    trace = judge.trace(family_for(found, overlay(pack.setup.config.rules, changes)), changes)
    evidence.judge([*unknown_roles(pack, changes, name, found.lines), *found.unexpected(trace, name)])
    require_judged(found.unjudged(trace))
