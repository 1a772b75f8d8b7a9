import json
import os
import subprocess
import sysconfig

import pytest

BROKEN = "---\ndescription: d\nmode: sometimes\n---\nWork.\n"


def pasted(author, run):
    """The last line that a shell shows for the run's last rerun command."""
    command = run.output.rpartition("rerun: ")[2].splitlines()[0]
    done = subprocess.run(command, shell=True, cwd=author.path, env=author.env, capture_output=True, text=True)
    return (done.stderr + done.stdout).strip().splitlines()[-1]


def test_a_finding_shows_its_file_the_quoted_line_and_a_command_that_reruns_it(author):
    run = author.write(
        {".opencode/agents/it's é.md": BROKEN, ".opencode/agents/b.md": "---\nmode: all\n---\nx"}
    ).qualify("FAST")
    assert "\n  .opencode/agents/it's é.md:3\n" in run.output
    assert "    3 | mode: sometimes\n" in run.output
    assert "Traceback" not in run.output
    assert "= FAILURES =" not in run.output
    assert pasted(author, run).endswith(" agents::file[.opencode/agents/it's é.md] FAIL (PASS=0; FAIL=1; NOT RUN=0)")


def test_a_quoted_line_says_when_it_is_cut(author):
    run = author.write({".opencode/agents/a.md": BROKEN.replace("sometimes", "x" * 200)}).qualify("FAST")
    assert f"\n    3 | mode: {'x' * 103}...\n" in run.output


def test_a_script_that_is_named_like_a_test_file_is_rerun_alone(author):
    config = 'checks: [{name: other, run: ["true"]}, {name: lint.py, run: ["false"]}]'
    run = author.write({"opencode.json": "{}", "olympus.yaml": config}).qualify("FAST")
    assert pasted(author, run) == "QUALIFICATION SUITE: checks::lint.py FAIL (PASS=0; FAIL=1; NOT RUN=0)"


def test_the_rerun_of_a_file_that_was_not_collected_runs_its_tests_once_it_is_mended(author):
    run = author.write_suite("import absent_library").qualify("FAST")
    author.write_suite("@pytest.mark.fast\ndef test_a(): assert True")
    assert pasted(author, run) == "QUALIFICATION SUITE: own PASS (PASS=1; FAIL=0; NOT RUN=0)"


def test_the_rerun_of_a_fast_failure_builds_nothing(author, tmp_path):
    config = f"prepare: [touch, {json.dumps(str(tmp_path / 'built'))}]"
    run = author.write({".opencode/agents/a.md": BROKEN, "olympus.yaml": config}).qualify("FAST")
    assert pasted(author, run).endswith(" FAIL (PASS=0; FAIL=1; NOT RUN=0)")
    assert not (tmp_path / "built").exists()


def test_the_rerun_passes_over_an_ini_file_that_the_run_passed_over(author):
    author.write({".opencode/agents/a.md": BROKEN, "pytest.ini": "[pytest]\naddopts = -p absent\n"})
    assert pasted(author, author.qualify("FAST", "-c", os.devnull)).endswith(" FAIL (PASS=0; FAIL=1; NOT RUN=0)")


@pytest.mark.parametrize("is_on_path", [True, False])
def test_the_rerun_names_this_pytest_by_its_path_if_the_shell_would_not_find_it(author, tmp_path, is_on_path):
    author.env["PATH"] = sysconfig.get_path("scripts") if is_on_path else str(tmp_path / "empty")
    run = author.write({".opencode/agents/a.md": BROKEN}).qualify("FAST")
    assert ("rerun: pytest " in run.output) == is_on_path
    assert pasted(author, run).endswith(" FAIL (PASS=0; FAIL=1; NOT RUN=0)")


def test_the_line_that_is_quoted_for_many_files_is_that_of_the_place_above_it(author):
    author.write({f".opencode/agents/a{n}.md": BROKEN.replace("---\n", "---\n" + "#\n" * n, 1) for n in range(6)})
    assert "  .opencode/agents/a0.md:3\n    3 | mode: sometimes\n" in author.qualify("FAST").output


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("def test_a(absent): pass", "fixture 'absent' not found"),
        ('@pytest.mark.olympus_requires(platforms="linux")\ndef test_a(): pass', "Did you mean 'platform'?"),
        ('@pytest.mark.olympus_requires(["git"])\ndef test_a(): pass', "['git'] is not text"),
        ("@pytest.mark.olympus_requires(ref=1.2)\ndef test_a(): pass", "1.2 is not text"),
        ("@pytest.mark.olympus_when\ndef test_a(): pass", "olympus_when.with_args(predicate)"),
        ('@pytest.mark.olympus_each("a")\ndef test_a(a): pass', "olympus_each(argname, select)"),
        ('@pytest.mark.olympus_each("a", ["x"])\ndef test_a(a): pass', "olympus_each(argname, select)"),
        ('@pytest.mark.olympus_each("a", lambda pack: None)\ndef test_a(a): pass', "must return names"),
        ('@pytest.mark.olympus_each("a", lambda pack: [1])\ndef test_a(a): pass', "must return names"),
        ('@pytest.mark.olympus_inputs(["a", "b"])\ndef test_a(): pass', "each glob as an argument of its own"),
        ('@pytest.mark.olympus_inputs(globs="a")\ndef test_a(): pass', "each glob as an argument of its own"),
    ],
)
def test_a_slip_in_a_tests_heading_is_named_without_the_plugins_traceback(author, test, said):
    run = author.write_suite(f"@pytest.mark.fast\n{test}").qualify("FAST")
    assert (run.exit, said in run.output, "pytest_olympus/" in run.output) == (1, True, False)


def test_the_same_cause_in_100_files_is_one_entry(author):
    run = author.write({f".opencode/agents/a{n}.md": BROKEN for n in range(100)}).qualify("FAST")
    assert run.output.count(" in 100 places") == 1
    assert len(run.output.splitlines()) < 35


@pytest.mark.parametrize(
    ("env", "coloured"), [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)]
)
def test_colour_follows_the_terminal_and_no_color(author, env, coloured):
    run = author.write({".opencode/agents/a.md": BROKEN}).qualify("FAST", env=env)
    assert ("\x1b[" in run.last_line) == coloured


def test_a_packs_text_stays_text_and_messages_fit_a_narrow_terminal(author):
    author.write({".opencode/agents/a.md": '---\nmode: "\\e]0;title\\a"  # \x1b[2J ##[error]x\n---\nWork.\n'})
    run = author.qualify("FAST", env={"COLUMNS": "50", "PYTHONIOENCODING": "ascii"})
    assert (run.exit, "\x1b" in run.output, "##[" in run.output) == (1, False, False)
    assert max(len(line) for line in run.output.splitlines() if line.startswith("    ")) <= 50


def test_on_github_the_summary_is_appended_and_findings_are_annotated(author, tmp_path):
    (tmp_path / "summary.md").write_text("Earlier step\n")
    author.write({"pack/.opencode/agents/a.md": BROKEN, "olympus.yaml": "source: pack"}).commit()
    run = author.qualify("FAST", env={"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")})
    assert "\n::error file=pack/.opencode/agents/a.md,line=3" in run.output
    assert (tmp_path / "summary.md").read_text().startswith("Earlier step\n" + (run.bundle / "summary.md").read_text())
    assert run.last_line.startswith("QUALIFICATION PROFILE: FAST FAIL")


def test_a_character_outside_the_code_page_reaches_github_as_it_is(author):
    author.write({".opencode/agents/計画.md": BROKEN})
    run = author.qualify("FAST", env={"GITHUB_ACTIONS": "true", "PYTHONIOENCODING": "cp1252"})
    assert "::error file=.opencode/agents/計画.md,line=3" in run.output
    assert run.last_line.startswith("QUALIFICATION PROFILE: FAST FAIL")


def test_the_record_says_who_may_do_what_and_call_whom(author):
    rules = [("subagent", "*", "deny"), ("subagent", "w*", "allow"), ("edit", "x/*", "deny")]
    rules = json.dumps([dict(zip(("action", "resource", "effect"), rule, strict=True)) for rule in rules])
    author.write(
        {
            ".opencode/agents/lead.md": f"---\npermissions: {rules}\n---\nLead.",
            ".opencode/agents/worker.md": "---\nmode: subagent\n---\nWork.",
        }
    )
    lead = next(row for row in author.qualify("FAST").report["authority"] if row["agent"] == "lead")
    assert (lead["calls"], lead["actions"]["edit"]) == ({"*": "deny", "worker": "allow"}, "allow/deny")


@pytest.mark.parametrize("options", [(), ("--tb=no",)])
def test_a_failed_test_of_the_packs_shows_its_assertion_once(author, options):
    run = author.write_suite("@pytest.mark.fast\ndef test_a():\n    left = 41\n    assert left == 42")
    output = run.qualify("FAST", *options).output
    assert (output.count("assert 41 == 42"), "FAIL own::a" in output) == (1, True)


def test_a_quiet_run_still_says_what_it_cannot_vouch_for(author):
    author.write({".opencode/agents/a.md": "---\nmode: all\n---\nWork.", ".gitignore": ".opencode/\n"}).commit()
    output = author.qualify("FAST", "-q").output
    assert ("Git ignores" in output, "live model" in output) == (True, False)


def test_a_quiet_run_hides_warnings_but_for_those_about_a_part_that_was_not_tried(author):
    author.write_suite(
        """
        from pytest_olympus.codex import codes

        @pytest.mark.fast
        def test_a(evidence):
            evidence.judge([codes.NOT_EXERCISED.warning("a far server"), codes.SESSION_BROKEN.warning("a doubt")])
        """
    )
    output = author.qualify("FAST", "-q").output
    assert ("a far server" in output, "a doubt" in output) == (True, False)
