import json
import shlex

import pytest

BROKEN = "---\ndescription: d\nmode: sometimes\n---\nWork.\n"


def test_a_finding_shows_its_file_the_quoted_line_and_a_command_that_reruns_it(author):
    run = author.write(
        {".opencode/agents/it's é.md": BROKEN, ".opencode/agents/b.md": "---\nmode: all\n---\nx"}
    ).qualify("FAST")
    assert "\n.opencode/agents/it's é.md\n" in run.output
    assert "    3 | mode: sometimes\n" in run.output
    assert "Traceback" not in run.output
    assert "= FAILURES =" not in run.output
    command = next(line for line in run.output.splitlines() if "rerun: " in line).partition("rerun: pytest ")[2]
    assert author.pytest(*shlex.split(command)).statuses == {"agents::file[.opencode/agents/it's é.md]": "FAIL"}


def test_the_same_cause_in_100_files_is_one_entry(author):
    run = author.write({f".opencode/agents/a{n}.md": BROKEN for n in range(100)}).qualify("FAST")
    assert run.output.count(" in 100 files") == 1
    assert len(run.output.splitlines()) < 130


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
