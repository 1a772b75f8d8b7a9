from pathlib import Path

import pytest

from pytest_olympus.errors import HarnessError, NotRun, PackFault
from pytest_olympus.evidence.record import Check, Inputs, Platform, Record, RunScope, verdict_of
from pytest_olympus.release.gate.tally import tally, tally_version, unless_failed


def run_of(*checks, platform="linux", profile="FULL", required=("a", "b"), **scope):
    checks = [Check(each, "suite", "PASS") if isinstance(each, str) else each for each in checks]
    scope = RunScope(profile, required=list(required), **scope)
    return Record(verdict=verdict_of(checks), scope=scope, platform=Platform(platform), checks=checks)


def unrun(name, **more):
    return Check(name, "suite", "NOT RUN", "needs pwsh", **more)


def test_shards_add_up_and_a_missing_one_shows():
    assert tally([run_of("a"), run_of(Check("b", "suite", "ACCEPTED"))], "FULL", None) == 2
    with pytest.raises(NotRun, match="1 of 2 checks have no passing result\n  b: in no run"):
        tally([run_of("a"), run_of("a")], "FULL", None)


def test_a_check_that_only_one_run_lists_is_required():
    with pytest.raises(NotRun, match="c: in no run"):
        tally([run_of("a", "b"), run_of("a", required=["a", "c"])], "FULL", None)


def test_a_check_that_a_run_could_not_even_list_is_required():
    with pytest.raises(NotRun, match="c: needs pwsh"):
        tally([run_of("a", "b", unrun("c"))], "FULL", None)


@pytest.mark.parametrize(
    "run",
    [
        run_of("a", "b", platform="darwin"),
        run_of("a", "b", profile="FAST"),
        run_of("a", "b", profile=None),
        run_of("a", required=["a"], changed_since="main"),
        run_of(required=[]),
    ],
)
def test_a_profile_needs_a_run_of_its_own_on_the_platform(run):
    with pytest.raises(NotRun, match="no run lists any check of FULL on linux"):
        tally([run], "FULL", "linux")


def test_a_whole_full_run_covers_fast():
    assert tally([run_of("a", "b")], "FAST", None) == 2


def test_a_pass_on_one_platform_does_not_stand_in_for_another():
    runs = [run_of("a", "b"), run_of("a", unrun("b"), platform="win32")]
    assert tally(runs, "FULL", None) == tally(runs, "FULL", "linux") == 2
    with pytest.raises(NotRun, match="b: needs pwsh"):
        tally(runs, "FULL", "win32")


def test_a_check_for_one_platform_is_owed_there_alone():
    linux = run_of("a", unrun("b", only_on="win32"))
    windows = run_of("a", Check("b", "suite", "PASS", only_on="win32"), platform="win32")
    assert tally([linux, windows], "FULL", "linux") == 2
    with pytest.raises(NotRun, match="b: needs pwsh"):
        tally([linux], "FULL", "linux")


def test_a_remote_workers_result_counts_for_the_workers_platform():
    run = run_of(*(Check(name, "suite", "PASS", ran_on="win32") for name in "ab"))
    assert tally([run], "FULL", "win32") == 2
    with pytest.raises(NotRun, match="2 of 2"):
        tally([run], "FULL", "linux")


@pytest.mark.parametrize(("status", "fault"), [("FAIL", PackFault), ("ERROR", HarnessError)])
def test_a_failed_run_names_its_checks_and_who_is_at_fault(status, fault):
    with pytest.raises(fault, match=r"in shard\n  b: broke$"):
        unless_failed(run_of("a", Check("b", "suite", status, "broke\nat length")), Path("shard"))


def test_a_failed_run_with_no_failed_check_still_fails():
    with pytest.raises(PackFault, match="FULL FAIL"):
        unless_failed(Record(scope=RunScope("FULL"), checks=[Check("a", "suite", "PASS")]), Path("shard"))


def ran_with(name, version, status="PASS", **more):
    return Check(name, "suite", status, tools={"opencode": version}, **more)


def test_each_check_that_needs_a_runtime_is_owed_on_each_required_version():
    old = run_of(ran_with("a", "2.2.5"), ran_with("b", "2.2.5"), "needs none")
    new = run_of(ran_with("a", "2.20.1"), ran_with("b", "2.20.1", "NOT RUN"))
    assert [tally_version([old, new], "opencode", wanted, None) for wanted in ("2", "2.2", "2.2.5")] == [2, 2, 2]
    with pytest.raises(NotRun, match="1 of 2 checks have no passing result with it\n  b"):
        tally_version([old, new], "opencode", "2.20", None)
    for records, platform in ([new], None), ([old], "win32"), ([run_of("a", "b")], None):
        with pytest.raises(NotRun, match=r"no check has run with opencode 2\.2;"):
            tally_version(records, "opencode", "2.2", platform)


def test_a_check_for_other_versions_or_another_platform_is_not_owed():
    later = ran_with("b", "2.6.0", inputs=Inputs(["tool:opencode>=2.3"], ""))
    windows = run_of(ran_with("c", "2.6.0", only_on="win32"), platform="win32")
    runs = [run_of(ran_with("a", "2.2.5"), unrun("b")), run_of(ran_with("a", "2.6.0"), later), windows]
    assert [tally_version(runs, "opencode", wanted, "linux") for wanted in ("2.2", "2.6")] == [1, 2]
