import json
from pathlib import Path

import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.pack.config.model import Config

RENDERED = {
    "render.py": Path(__file__).with_name("toy_renderer.py").read_text("utf-8"),
    "roles.txt": "lead",
    ".opencode/agents/lead.md": "---\ndescription: The lead.\n---\nHelp. \n",
    "olympus.yaml": "render:\n"
    '  check: ["{python}", "{source}/render.py", check]\n'
    '  write: ["{python}", "{source}/render.py", write]\n',
}


def with_installer(toy, installer):
    earlier = {f"earlier/{name}": text for name, text in toy.earlier_files.items()}
    return toy.files | earlier | {"olympus.yaml": json.dumps({"installer": installer})}


def test_each_scenario_is_a_check_and_only_the_one_that_names_the_fault_fails(author, toy):
    author.write(with_installer(toy, toy.entry("logs-each-run")))
    author.commit()
    run = author.qualify("FULL", "--olympus-suite=installer", "-n2")
    failed = "installer::second_install_changes_nothing[project]"
    assert {name: status for name, status in run.statuses.items() if status != "PASS"} == {failed: "FAIL"}
    assert len(run.statuses) == 25
    assert "installer::upgrade_equals_a_fresh_install[project-earlier]" in run.statuses
    assert "a second install added this" in run.output
    assert "installer-not-idempotent" in run.codes


def test_an_entry_whose_prerequisite_is_missing_is_not_run(author, toy):
    entries = [toy.entry(requires=["no-such-program"]), toy.entry(platform="win32")]
    author.write(with_installer(toy, entries))
    run = author.qualify("FULL", "--olympus-suite=installer")
    assert (run.exit, set(run.statuses.values())) == (2, {"NOT RUN"})
    assert {"installer::entries_together_cover_the_pack", "installer::linked_worktree_works[project-2]"} < {
        *run.statuses
    }


def test_a_rendered_pack_passes_all_five_checks(author):
    author.write(RENDERED)
    run = author.qualify("FULL", "--olympus-suite=render")
    assert list(run.statuses.values()) == ["PASS"] * 5, run


def test_fast_runs_the_packs_check_and_shows_what_it_said(author):
    author.write(RENDERED | {"roles.txt": "lead worker"})
    run = author.qualify("FAST", "--olympus-suite=render")
    assert run.statuses == {"render::check_passes": "FAIL"}
    assert "stale: ['.opencode/agents/worker.md']" in " ".join(run.output.split())


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("installer:\n  install: [x]\n  also_writes: [~/.state]", "must start with {home}, {target} or {source}"),
        ("installer:\n  install: [x]\n  upgrade_from: [{install: [y]}]", "give either `ref` or `path`"),
        ("installer:\n  install: [x]\n  mocks: {npm: [{exit: 300}]}", "<= 255"),
        ("installer:\n  install: [x]\n  mocks: {npm: reel}", "'reel' is not one of real"),
        ("render: {}", "give `check`, `write` or both"),
    ],
)
def test_a_bad_key_is_refused_with_its_cause(tmp_path, text, problem):
    (tmp_path / "olympus.yaml").write_text(text)
    with pytest.raises(InputError) as refusal:
        load_yaml(tmp_path / "olympus.yaml", Config)
    assert problem in str(refusal.value)
