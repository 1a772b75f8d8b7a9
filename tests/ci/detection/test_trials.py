import pytest

from ci.detection.__main__ import main
from ci.detection.edits import Change, Edit, Selection
from ci.detection.trials import Trials
from pytest_olympus.errors import HarnessError

SUITE = """
import pytest

@pytest.mark.fast
def test_rig(request, pack):
    if (pack.source / "rig").exists():
        request.addfinalizer(lambda: 1 / 0)

@pytest.mark.full
def test_slip(pack):
    assert not (pack.source / "slip").exists()
"""
FILES = {
    "olympus.yaml": b"source: fixtures/olympus\nsuites: [suites]\n",
    "fixtures/olympus/.opencode/agents/lead.md": b"---\ndescription: Leads\nmode: primary\n---\nLead.\n",
    "suites/test_own.py": SUITE.encode(),
}


def adding(name, **more):
    return Edit(name=name, layer="core", about="", render=False, changes=[Change(name, new="")], **more)


def test_the_command_reports_a_catch_and_a_harmless_edit(capsys):
    pytest.importorskip("agnix", reason="agnix has no wheel for this platform")
    assert main(["mode-misspelt", "prompt-reworded", "--up-to=FAST"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "harmless/prompt-reworded: passed up to FAST; agnix: nothing"
    assert lines[1].startswith("agents/mode-misspelt: caught by FAST agents::")
    assert lines[1].endswith("; agnix: error OC-AG-001")
    assert lines[-2:] == ["| all defects | 1 | 1 | 0 | 0 | 0 | 1 | 0 |", "| harmless | 1 | 0 | 0 | 0 | 1 | 0 | 0 |"]


def test_the_command_fails_on_a_miss(capsys):
    pytest.importorskip("agnix", reason="agnix has no wheel for this platform")
    assert main(["dry-run-writes", "--up-to=FAST"]) == 1
    assert "installer/dry-run-writes: MISSED up to FAST" in capsys.readouterr().out


def test_an_unknown_name_is_refused(capsys):
    assert main(["no-such-edit"]) == 4
    assert "no edit or layer named no-such-edit" in capsys.readouterr().err


def test_the_whole_profile_runs_when_the_suite_tried_first_passes(tmp_path):
    edit = adding("slip", first=Selection("FULL", "agents"))
    assert Trials(FILES, ["FAST", "FULL"], tmp_path).defect(edit) == ("FAIL", "FULL", "own::slip")


def test_an_error_is_no_catch(tmp_path):
    outcome = Trials(FILES, ["FAST"], tmp_path).defect(adding("rig"))
    assert outcome.status == "UNKNOWN"
    assert outcome.detail.startswith("own::rig: ERROR")


def test_the_edit_that_fails_a_group_is_found(tmp_path):
    outcomes = Trials(FILES, ["FAST", "FULL"], tmp_path).harmless([adding("note"), adding("slip")])
    assert outcomes == {"note": ("PASS", "FULL", ""), "slip": ("FAIL", "FULL", "own::slip")}


def test_nothing_is_scored_on_a_pack_that_fails_unedited(tmp_path):
    trials = Trials(FILES | {"fixtures/olympus/slip": b""}, ["FULL"], tmp_path)
    with pytest.raises(HarnessError, match="the unedited pack does not pass FULL: own::slip"):
        trials.defect(adding("note"))
