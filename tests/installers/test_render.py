from pathlib import Path

import pytest

from pytest_olympus.errors import PackFault
from pytest_olympus.installers import render
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.sandbox.git import git
from pytest_olympus.sandbox.stamps import stamps

SCENARIOS = (
    render.outputs_are_current,
    render.no_stray_outputs,
    render.twice_changes_nothing,
    render.check_notices_damage,
)
ROLES = ("lead", "worker")


def rendered(role, line_end="\n"):
    return f"---\ndescription: The {role}.\n---\nHelp. \n".replace("\n", line_end)


@pytest.fixture
def judge(toy):
    toy.write({"render.py": Path(__file__).with_name("toy_renderer.py").read_text("utf-8")})
    toy.write(dict.fromkeys(("roles.txt", ".opencode/roles.txt"), " ".join(ROLES)))
    toy.write({f"{folder}/{role}.md": rendered(role) for role in ROLES for folder in (".opencode/agents", "docs")})

    def judge(scenario, *quirks):
        commands = {action: ["{python}", "-IS", "{source}/render.py", action, *quirks] for action in ("check", "write")}
        findings = render.judge(scenario, read_pack(toy.setup(render=commands)), toy.scratch, toy.work())
        return [(finding.code, finding.file) for finding in findings if not finding.warning]

    return judge


@pytest.mark.parametrize("quirk", ["writes-what-changed", "writes-all", "input-in-the-pack", "renders-only-docs"])
def test_a_sound_renderer_passes_and_the_source_is_not_written_to(toy, judge, quirk):
    before = stamps(toy.source)
    assert [judge(scenario, quirk) for scenario in SCENARIOS] == [[]] * 4
    assert stamps(toy.source) == before


@pytest.mark.parametrize("quirk", ["writes-what-changed", "writes-all"])
def test_a_crlf_checkout_passes(toy, judge, quirk):
    toy.write({f".opencode/agents/{role}.md": rendered(role, "\r\n") for role in ROLES})
    assert [judge(scenario, quirk) for scenario in SCENARIOS] == [[]] * 4


def test_a_log_that_git_ignores_is_no_output(toy, judge):
    toy.write({".gitignore": "*.log\n"})
    git(toy.source, "init", "--quiet")
    assert [judge(scenario, "logs") for scenario in SCENARIOS] == [[]] * 4


def test_drift_and_a_missing_output_are_found(toy, judge):
    toy.write({".opencode/agents/lead.md": rendered("boss")})
    (toy.source / ".opencode/agents/worker.md").unlink()
    assert judge(render.outputs_are_current) == [
        ("render-drift", ".opencode/agents/lead.md"),
        ("render-missing", ".opencode/agents/worker.md"),
    ]


@pytest.mark.parametrize(
    ("scenario", "quirk"),
    [
        (render.no_stray_outputs, "writes-what-changed"),
        (render.no_stray_outputs, "input-in-the-pack"),
        (render.outputs_are_current, "cleans"),
    ],
)
def test_a_retired_output_is_stray(toy, judge, scenario, quirk):
    toy.write({".opencode/agents/elder.md": rendered("elder")})
    assert judge(scenario, quirk) == [("render-stray", ".opencode/agents/elder.md")]


def test_a_folder_that_is_mostly_written_by_hand_has_no_strays(toy, judge):
    toy.write({f".opencode/agents/{name}.md": rendered(name) for name in ("one", "two", "three")})
    assert judge(render.no_stray_outputs) == []


def test_a_time_in_an_output_makes_it_unstable(judge):
    assert judge(render.twice_changes_nothing, "stamps")[0] == ("render-unstable", ".opencode/agents/lead.md")


@pytest.mark.parametrize("quirk", ["misses-edits", "misses-gaps"])
def test_a_check_that_overlooks_damage_is_blind(judge, quirk):
    assert judge(render.check_notices_damage, quirk) == [
        ("render-check-blind", f".opencode/agents/{role}.md") for role in ROLES
    ]


def test_each_of_a_few_outputs_is_damaged_in_turn(judge):
    found = judge(render.check_notices_damage, "misses-the-lead")
    assert set(found) == {("render-check-blind", ".opencode/agents/lead.md")}


def test_a_check_that_repairs_an_output_is_not_read_only(judge):
    assert judge(render.check_notices_damage, "repairs")[0] == ("render-check-writes", ".opencode/agents/lead.md")


def test_drift_is_found_where_the_renderer_goes_by_times(toy, judge):
    toy.write({".opencode/agents/lead.md": rendered("boss")})
    assert judge(render.outputs_are_current, "goes-by-times") == [("render-drift", ".opencode/agents/lead.md")]


def test_a_check_that_always_fails_has_noticed_nothing(judge):
    with pytest.raises(PackFault, match="fails straight after a render"):
        judge(render.check_notices_damage, "always-fails")


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_renderer_that_writes_nothing_passes_nothing(judge, scenario):
    with pytest.raises(PackFault, match=r"writes no file.*render-failed"):
        judge(scenario, "writes-nothing")


def test_a_renderer_that_crashes_is_shown_with_its_output(toy, judge):
    (toy.source / "roles.txt").unlink()
    with pytest.raises(PackFault, match=r"(?s)`render.write` failed.*AttributeError"):
        judge(render.outputs_are_current)
