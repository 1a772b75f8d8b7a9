"""`pytest-olympus trace` judges by the rules in a pack's conftests. Each run is a process, since it imports them."""

import pytest

HOOK = """
import sys
from pytest_olympus.errors import NotRun
from pytest_olympus.traces.judge import Breach

def rule(family):
    for call in family.calls:
        if call.command == "exit 3":
            {found}
        elif call.command:
            {other}

def pytest_olympus_trace_rules():
    return {{"{name}": rule}}
"""
RECORD = ("--record", "real.yaml", "--by", "A. Person")


def hook(name="no-exit", found="yield Breach('exited', 'it gave up', call)", other="yield from ()"):
    return HOOK.format(name=name, found=found, other=other)


@pytest.fixture
def trace(author, sample):
    author.write_suite("raise SystemExit('a test module was imported')", "rules: {correlation: true}")
    session = sample("opencode-2.2/delegations")
    return lambda files, *options, **how: author.write(files).command("trace", session, *options, **how)


def test_the_conftests_of_a_qualification_give_their_rules_and_no_other_does(trace):
    files = {
        "conftest.py": hook("top"),
        "suites/deep/conftest.py": hook("deep", found="pass"),
        "elsewhere/conftest.py": hook("stray"),
        "../conftest.py": hook("above"),
        "pytest.ini": "[pytest]\naddopts = --noconftest\n",
    }
    run = trace(files, env={"PYTEST_ADDOPTS": "--noconftest"})
    assert "PASS     correlation, own:deep\nFAIL     own:top\n           it gave up (event" in run.output
    assert (run.exit, run.last_line) == (1, "TRACE: FAIL (PASS=2; FAIL=1; NOT RUN=0)")


def test_without_suites_no_code_of_the_pack_runs(trace):
    run = trace({"olympus.yaml": "rules: {own: [no-exit]}", "conftest.py": hook()})
    assert "NOT RUN  own:no-exit" in run.output
    assert run.exit == 2


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"conftest.py": "import nowhere"}, "No module named 'nowhere'"),
        ({"suites/deep/conftest.py": "import nowhere"}, "No module named 'nowhere'"),
        ({"conftest.py": "raise SystemExit(0)"}, "a conftest raised SystemExit(0)"),
        ({"conftest.py": hook(found="sys.exit(0)")}, "the rule 'no-exit' raised SystemExit(0)"),
        ({"conftest.py": hook(found="yield 'bad'")}, "a rule yields Breach"),
        ({"conftest.py": hook(), "suites/conftest.py": hook()}, "hooks give a rule named 'no-exit'"),
    ],
)
def test_a_fault_in_the_packs_code_gives_no_verdict(trace, files, message):
    run = trace(files)
    assert (run.exit, run.stdout) == (4, "")
    assert message in run.output


def test_a_recording_cannot_hide_a_breach_from_a_rule_that_reads_commands(trace, author):
    run = trace({"conftest.py": hook()}, *RECORD)
    assert "judged differently by own:no-exit" in run.output
    assert not (author.path / "real.yaml").exists()
    trace({"conftest.py": hook(other="raise NotRun('the command is not shown')")}, *RECORD)
    assert "NOT RUN  own:no-exit" in author.command("trace", "real.yaml").output
