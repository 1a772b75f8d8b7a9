import pytest

from ci.recall.__main__ import is_as_labelled, scores
from ci.recall.reports import Catch, read_reports, rebuild
from ci.recall.trial import Result
from pytest_olympus.adoption.proposal import propose

REPORTS = read_reports()
# The reader does not judge tags. tests/release/test_suite.py does.
READ_BY_FAST = {
    name: report
    for name, report in REPORTS.items()
    if report.caught and report.caught.profile == "FAST" and report.part != "releases"
}


@pytest.mark.parametrize("report", READ_BY_FAST.values(), ids=READ_BY_FAST)
def test_fast_finds_the_reported_fault_and_passes_the_mended_twin(report, tmp_path):
    broken = propose(rebuild(report, "broken", tmp_path / "broken")).pack
    mended = propose(rebuild(report, "mended", tmp_path / "mended")).pack
    found = {(finding.code, finding.warning) for finding in broken.findings}
    assert (report.caught.code, report.caught.level == "warning") in found
    for finding in mended.findings:
        assert finding.warning and finding.code != report.caught.code


def test_a_lost_catch_or_a_failed_twin_is_not_as_labelled():
    report, profiles = REPORTS["model-inherit"], ("FAST",)
    caught = Result({report.caught: ""}, {"FAST": "PASS"})
    lost = Result({Catch("FAST", "warning", "other"): ""}, {"FAST": "PASS"})
    twin_failed = Result({report.caught: ""}, {"FAST": "FAIL"})
    assert [is_as_labelled(report, result, profiles) for result in (caught, lost, twin_failed)] == [True, False, False]
    assert "| pytest-olympus | 2 | 1 | 0 | 1 |" in scores([caught, lost, twin_failed])
