import pytest

from pytest_olympus.installers import batches, user
from pytest_olympus.installers.scenarios import conflicts, read_only, uninstall

LEAD = ".opencode/agents/lead.md"
MORE_AGENTS = {f".opencode/agents/{name}.md": "---\ndescription: Helps.\n---\nHelp.\n" for name in ("aide", "clerk")}


@pytest.mark.parametrize(
    ("scenario", "keys"), [(conflicts.reinstall_keeps_an_edit, {"update": None}), (conflicts.update_keeps_an_edit, {})]
)
def test_an_update_is_tried_without_an_earlier_release(toy, scenario, keys):
    assert toy.play(scenario, toy.job(upgrade_from=[], **keys)) == []
    [error] = toy.errors(scenario, toy.job("upgrade-eats-edits", upgrade_from=[], **keys))
    assert "after a change to the pack, lost the user's edit" in error.message


def test_a_reinstall_that_does_nothing_is_said_not_to_have_updated(toy):
    script = '[ -e .version ] && exit 0; cp -R "$1/.opencode" .; echo 1 > .version'
    entry = {"install": ["sh", "-c", script, "sh", "{source}"]}
    alone, with_a_release = toy.jobs(entry, entry | {"upgrade_from": [{"path": "earlier"}]})
    [finding] = toy.play(conflicts.reinstall_keeps_an_edit, alone)
    assert (finding.code, finding.warning) == ("installer-not-exercised", True)
    assert toy.play(conflicts.reinstall_keeps_an_edit, with_a_release) == []


@pytest.mark.parametrize(
    ("quirk", "scenario"),
    [("eats-the-leads-edits", conflicts.reinstall_keeps_an_edit), ("eats-an-own-lead", conflicts.keeps_an_own_file)],
)
def test_a_refusal_over_other_files_does_not_hide_the_loss_of_one(toy, quirk, scenario):
    toy.write(MORE_AGENTS)
    assert [error.file for error in toy.errors(scenario, toy.job(quirk))] == [LEAD]


@pytest.mark.parametrize("scenario", [read_only.verify_notices_an_edit, read_only.verify_notices_a_missing_file])
def test_a_verify_that_sees_other_files_does_not_hide_that_it_misses_one(toy, scenario):
    toy.write(MORE_AGENTS)
    assert [error.file for error in toy.errors(scenario, toy.job("verify-misses-the-lead"))] == [LEAD]


def test_a_refusal_that_exits_with_0_hides_no_loss_either(toy):
    toy.write(MORE_AGENTS)
    script = f"grep -rl usersmark .opencode | grep -qv {LEAD} || rm {LEAD}"
    job = toy.job(uninstall=["sh", "-c", script])
    assert LEAD in [error.file for error in toy.errors(uninstall.keeps_users_work, job)]


def test_files_past_the_limit_are_said_not_to_have_been_tried_alone(toy, monkeypatch):
    monkeypatch.setattr(batches, "MOST_TRIED_ALONE", 1)
    toy.write(MORE_AGENTS)
    [finding] = toy.play(conflicts.keeps_an_own_file, toy.job())
    assert (finding.code, finding.warning) == ("installer-not-exercised", True)
    assert "for 2 of the pack's files" in finding.message


@pytest.mark.parametrize("name", ["hook.js", "hook.mjs", "hook.cjs", "plugin.ts"])
def test_an_edit_to_javascript_is_a_comment_in_that_language(tmp_path, name):
    script, work = tmp_path / name, user.Work(f"project/{name}")
    script.write_text("run();\n")
    user.add_mark(script, work)
    assert script.read_text().splitlines()[-1] == f"// {work.mark}"
