import pytest

from ci.benchmarks.packs import copy_olympus
from ci.detection.edits import edited, read_edits, read_files
from pytest_olympus.errors import InputError

EDITS = read_edits()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return read_files(copy_olympus(tmp_path_factory.mktemp("detection") / "pack"))


def test_every_edit_still_applies_and_changes_something(files):
    assert [name for name, edit in EDITS.items() if edited(files, [edit]) == files] == []


def test_the_harmless_edits_apply_together(files):
    assert edited(files, [edit for edit in EDITS.values() if edit.harmless]) != files


def test_there_are_enough_edits_of_both_kinds():
    harmless = sum(edit.harmless for edit in EDITS.values())
    assert harmless >= 20
    assert len(EDITS) - harmless >= 60


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("{file: /a, old: three, new: x}", "'three' occurs 0 times"),
        ("{file: /a, old: o, new: x}", "'o' occurs 2 times"),
        ("{file: /a, new: x}", "the file exists"),
        ("{file: /b}", "there is no such file"),
    ],
)
def test_an_edit_that_has_lost_its_anchor_is_refused(tmp_path, change, problem):
    (tmp_path / "core.yaml").write_text(f"slip: {{about: A slip., render: false, changes: [{change}]}}")
    with pytest.raises(InputError, match=f"the edit slip no longer applies: {problem}"):
        edited({"a": b"one two"}, read_edits(tmp_path).values())


def test_a_name_used_in_two_layers_is_refused(tmp_path):
    for layer in ("agents", "core"):
        (tmp_path / f"{layer}.yaml").write_text("slip: {about: A slip., render: false, changes: [{file: a}]}")
    with pytest.raises(InputError, match=r"agents\.yaml has an edit named slip too"):
        read_edits(tmp_path)
