import json
import os
import sys

import pytest

SUITE = """
pytestmark = pytest.mark.fast
@pytest.mark.olympus_inputs("data/*.txt")
def test_data(evidence):
    evidence.attach("seen.txt", open("data/a.txt").read())
    assert open("data/a.txt").read() == "good"
@pytest.mark.olympus_inputs("data/*.txt")
def test_moody(): assert not os.environ.get("MOOD")
"""
CONFIG = """
checks:
  - {name: script, suite: scripts, run: ["{python}", tools/check.py], inputs: [tools/check.py]}
  - {name: anything, suite: undeclared, run: ["{python}", -c, pass]}
release: {version: {file: VERSION}, docs: [README.md]}
"""
FILES = {"data/a.txt": "good", "tools/check.py": "pass", "other.txt": "x", "VERSION": "1.2.3", "README.md": "# Pack\n"}


@pytest.fixture
def author(author):
    author.write_suite(SUITE, CONFIG).write(FILES | {"docs/made.md": "<!-- Generated: do not edit -->\n"}).commit()
    return author


def ran(run):
    return {check["suite"] for check in run.report["checks"] if not check["reused"]}


def test_with_no_change_all_is_reused_with_its_artifacts_also_after_a_commit(author):
    first = author.qualify("FAST")
    author.git("commit", "--quiet", "--allow-empty", "-m", "Nothing but a new commit")
    again = author.qualify("FAST", "--olympus-reuse")
    assert (again.exit, again.statuses, ran(again)) == (0, first.statuses, set())
    assert again.last_line.endswith(f"REUSED={len(first.statuses)})")
    assert again.check("own::data")["artifacts"] == first.check("own::data")["artifacts"]
    assert again.report["times"]["technical_execution_s"] is None
    assert author.command("verify", again.bundle).exit == 0


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_only_checks_whose_inputs_changed_run_again(author, tmp_path, workers):
    evidence = f"--olympus-evidence={tmp_path / 'bundle'}"
    author.qualify("FAST", evidence)
    before = os.stat(author.path / "data/a.txt")
    author.write({"data/a.txt": "evil"})
    os.utime(author.path / "data/a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    run = author.qualify("FAST", "--olympus-reuse", evidence, workers)
    assert (run.exit, run.statuses["own::data"], run.report["source"]["dirty"]) == (1, "FAIL", True)
    assert ran(run) & {"own", "scripts", "undeclared"} == {"own", "undeclared"}


def test_a_change_of_script_config_test_code_or_tool_ends_reuse(author, tmp_path):
    (tmp_path / "bin").mkdir()
    author.env["PATH"] = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    author.qualify("FAST")
    for name in ("tools/check.py", "olympus.yaml", "suites/conftest.py", "conftest.py", "../bin/tool"):
        with (author.path / name).open("a") as changed:
            changed.write("\ntimeout: 99\n")
        if name == "../bin/tool":
            (author.path / name).chmod(0o755)
        # Each run passes, and so leaves a result that the next one could reuse.
        run = author.qualify("FAST", "--olympus-reuse")
        assert (run.exit, "scripts" in ran(run)) == (0, True), name
    assert ran(author.qualify("FAST", "--olympus-reuse")) == set()


def test_an_input_in_the_source_may_be_declared_by_its_absolute_path(author):
    code = """
        @pytest.mark.fast
        @pytest.mark.olympus_inputs(os.path.abspath("data/a.txt"))
        def test_data(): assert open("data/a.txt").read() == "good"
    """
    assert author.write_suite(code).qualify("FAST").exit == 0
    author.write({"data/a.txt": "evil"})
    assert author.qualify("FAST", "--olympus-reuse").statuses["own::data"] == "FAIL"


def test_a_later_failure_vetoes_an_earlier_pass(author):
    author.qualify("FAST")
    author.qualify("FAST", env={"MOOD": "bad"})
    run = author.qualify("FAST", "--olympus-reuse", env={"MOOD": "bad"})
    assert (run.statuses["own::moody"], ran(run)) == ("FAIL", {"own"})


def test_a_bundle_that_was_edited_is_not_reused(author):
    first = author.qualify("FAST", env={"MOOD": "bad"})
    (first.bundle / "report.json").write_text(json.dumps(first.report).replace('"FAIL"', '"PASS"'))
    assert author.qualify("FAST", "--olympus-reuse", env={"MOOD": "bad"}).statuses["own::moody"] == "FAIL"


def test_reuse_does_not_make_up_for_a_check_that_was_left_out(author):
    author.qualify("FAST")
    assert author.qualify("FAST", "--olympus-reuse", "-k", "agents").exit == 2


@pytest.mark.parametrize(
    ("file", "picked", "left", "why"),
    [
        ("data/b.txt", {"own", "undeclared"}, {"scripts", "agents"}, "Picked own: it reads data/b.txt"),
        (".opencode/agents/b.md", {"agents", "undeclared"}, {"scripts", "own"}, "it declares no inputs"),
        ("other.txt", {"agents", "own", "scripts", "release"}, set(), "no suite claims other.txt"),
        ("prompts/lead.md", {"agents", "own", "scripts"}, set(), "no suite claims prompts/lead.md"),
        ("docs/made.md", {"agents", "own", "scripts"}, set(), "no suite claims docs/made.md"),
        ("README.md", {"release", "changes", "undeclared"}, {"agents", "own", "scripts"}, "README.md"),
    ],
)
def test_changed_picks_the_affected_suites_and_says_why(author, file, picked, left, why):
    author.write({file: "---\ndescription: d\n---\nText.\n"})
    run = author.qualify("FAST", "--olympus-changed")
    assert (run.exit, picked - ran(run), left & ran(run)) == (0, set(), set()), run
    assert why in run.output
    assert (run.report["scope"]["complete"], run.last_line.startswith("QUALIFICATION SUITE:")) == (False, True)


def test_changed_covers_commits_since_the_base_and_passes_with_no_change(author):
    author.write({"data/a.txt": "evil"}).commit()
    assert author.qualify("FAST", "--olympus-changed=HEAD~1").statuses["own::data"] == "FAIL"
    run = author.qualify("FAST", "--olympus-changed")
    assert (run.exit, run.statuses) == (0, {})
    assert author.qualify("FAST", "--olympus-changed=nowhere").exit == 4


def test_a_document_with_a_conflict_marker_fails_and_one_with_crlf_does_not(author):
    assert author.write({"README.md": "# Pack\r\nMore.\r\n"}).qualify("FAST", "--olympus-changed").exit == 0
    run = author.write({"README.md": "# Pack\n<<<<<<< ours\n"}).qualify("FAST", "--olympus-changed")
    assert (run.statuses["changes::git_diff_check"], "README.md:2: leftover conflict marker" in run.output) == (
        "FAIL",
        True,
    )


def test_a_ref_is_qualified_with_its_own_config_and_suites(author):
    author.write({".gitattributes": "data export-ignore\n"})
    author.write_suite("@pytest.mark.fast\ndef test_old(pack): assert (pack.source / 'data').exists()", CONFIG)
    commit = author.commit()
    author.git("tag", "v1")
    author.write({"olympus.yaml": "broken: [", "suites/test_own.py": "broken(", ".opencode/agents/a.md": ""}).commit()
    run = author.write({".opencode/agents/b.md": ""}).qualify("FAST", "--olympus-ref=v1", "-n2")
    assert (run.exit, run.statuses["own::old"]) == (0, "PASS"), run
    assert [run.report["source"][key] for key in ("commit", "ref", "dirty")] == [commit, "v1", False]
    assert "git fetch" in author.qualify("FAST", "--olympus-ref=v2").output


def test_a_script_with_no_extension_and_an_ignored_input_end_reuse(author):
    config = """checks:
  - {name: script, suite: scripts, run: ["{python}", check], inputs: [other.txt]}
  - {name: built, suite: built, run: ["{python}", -c, pass], inputs: [data/*]}
"""
    author.write({"olympus.yaml": config, "check": "pass", ".gitignore": "*.out", "data/a.out": "1"}).commit()
    author.qualify("FAST")
    run = author.write({"check": "exit(1)", "data/a.out": "2"}).qualify("FAST", "--olympus-reuse")
    assert (run.exit, ran(run) & {"scripts", "built"}) == (1, {"scripts", "built"})


@pytest.mark.skipif(os.name == "nt", reason="the launcher is a shell script")
def test_a_tool_upgraded_behind_its_launcher_ends_reuse_and_a_log_beside_it_does_not(author, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/tool").write_text(f"#!/bin/sh\ncat '{tmp_path}/bin/version'\necho >> '{tmp_path}/bin/log'\n")
    (tmp_path / "bin/tool").chmod(0o755)
    author.write({"olympus.yaml": "checks: [{name: uses, run: [tool], requires: [tool>=1]}]"})
    reused = []
    for version in ("1.0", "1.0", "1.1"):
        (tmp_path / "bin/version").write_text(version)
        run = author.qualify("FAST", "--olympus-reuse", env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
        reused.append(run.check("checks::uses")["reused"])
    assert reused == [False, True, False]


def test_a_conftest_that_one_suite_claims_still_picks_every_suite(author):
    config = "checks: [{name: lint, run: ['{python}', -c, pass], inputs: ['*.py']}]"
    author.write_suite(SUITE, config).commit()
    conftest = "import pytest\n@pytest.fixture(autouse=True)\ndef broken(): raise OSError"
    assert author.write({"suites/conftest.py": conftest}).qualify("FAST", "--olympus-changed").exit == 1


def test_a_packs_own_suite_may_be_named_changes(author):
    author.write_suite(SUITE, name="suites/test_changes.py").commit()
    run = author.write({"data/a.txt": "evil"}).qualify("FAST", "--olympus-changed")
    assert run.statuses["changes::data"] == "FAIL"
    assert "changes::data" in run.report["scope"]["required"]


def test_a_bundle_next_to_the_evidence_folder_is_reused(author, tmp_path):
    author.qualify("FAST", f"--olympus-evidence={tmp_path / 'runs/1'}")
    assert ran(author.qualify("FAST", "--olympus-reuse", f"--olympus-evidence={tmp_path / 'runs/2'}")) == set()


def test_a_clean_diff_against_one_base_is_not_reused_for_another(author):
    author.write({"README.md": "# Pack\n<<<<<<< ours\n"}).commit()
    author.write({"docs/new.md": "More.\n"})
    exits = [author.qualify("FAST", f"--olympus-changed={base}", "--olympus-reuse").exit for base in ("@", "@~")]
    assert exits == [0, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_changed_file_whose_name_is_not_utf8_is_named(author):
    run = author.write({"caf\udce9.txt": ""}).qualify("FAST", "--olympus-changed")
    assert (run.exit, r"no suite claims caf\udce9.txt" in run.output) == (0, True)


def test_a_mistyped_input_hides_no_change_from_reuse_or_from_a_changed_run(author):
    config = """checks:
      - {name: typo, run: ["{python}", tools/check.py], inputs: [dta/a.txt]}
      - {name: wildcard, suite: wild, run: ["{python}", tools/check.py], inputs: ["dta/*.txt"]}
    """
    script = "assert open('data/a.txt').read() == 'good'"
    author.write_suite(SUITE.replace("data/*.txt", "dta/*.txt"), config).write({"tools/check.py": script}).commit()
    assert author.qualify("FAST").exit == 0
    author.write({"data/a.txt": "evil"})
    for option in ("--olympus-reuse", "--olympus-changed"):
        statuses = author.qualify("FAST", option).statuses
        assert [statuses[check] for check in ("checks::typo", "wild::wildcard", "own::data")] == ["FAIL"] * 3


def test_an_edited_readme_reaches_every_check_that_may_read_it(author):
    script = "assert 'Pack' in open('README.md').read()"
    config = 'render: {check: ["{python}", tools/check.py]}\nchecks: [{name: c, run: ["{python}", tools/check.py]}]'
    author.write_suite(f"@pytest.mark.fast\ndef test_readme(): {script}", config)
    author.write({"tools/check.py": script}).commit()
    run = author.write({"README.md": "# Other\n"}).qualify("FAST", "--olympus-changed")
    failed = {check for check, status in run.statuses.items() if status == "FAIL"}
    assert failed == {"own::readme", "checks::c", "render::check_passes"}, run


def test_a_changed_run_renders_if_the_renderer_names_the_document(author):
    render = "import pathlib\npathlib.Path('table.json').write_text(pathlib.Path('docs/roles.md').read_text())\n"
    files = {"render.py": render, "docs/roles.md": "1", "table.json": "1", "CHANGELOG.md": "Old.\n"}
    author.write(files | {"olympus.yaml": 'render: {write: ["{python}", render.py]}'}).commit()
    run = author.write({"CHANGELOG.md": "New.\n"}).qualify("FULL", "--olympus-changed")
    assert (run.exit, "render::outputs_are_current" in run.statuses) == (0, False), run
    run = author.write({"docs/roles.md": "2"}).qualify("FULL", "--olympus-changed")
    assert (run.exit, run.statuses["render::outputs_are_current"]) == (1, "FAIL"), run


def test_history_does_without_a_submodule_only_if_it_is_no_part_of_the_pack(author):
    suite = """
        @pytest.mark.full
        @pytest.mark.parametrize("ref", ["v1", "v2"])
        def test_old(history, ref): assert (history.checkout(ref) / ".opencode").is_dir()
    """
    author.write_suite(suite).commit()
    for tag, submodule in (("v1", "website"), ("v2", ".opencode/agents/shared")):
        author.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{submodule}")
        author.git("commit", "--message", "Add a submodule")
        author.git("tag", tag)
    author.commit()
    run = author.qualify("FULL", "--olympus-suite=own")
    assert run.statuses == {"own::old[v1]": "PASS", "own::old[v2]": "NOT RUN"}, run


def test_a_tag_made_after_a_pass_is_judged_although_no_file_has_changed(author):
    assert author.qualify("FAST").exit == 0
    author.git("tag", "v2.0.0")
    run = author.qualify("FAST", "--olympus-reuse")
    assert (run.exit, run.statuses.get("release::tag_names_this_version[v2.0.0]")) == (1, "FAIL"), run
