import os
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from pytest_olympus.cli import main
from pytest_olympus.findings import catalogue
from pytest_olympus.sandbox.project import GitProject

WORKER = "---\nmode: subagent\npermission:\n  bash:\n    'git *': allow\n{}---\nWork.\n"
GUARDED, UNGUARDED = WORKER.format("    'git push *': deny\n"), WORKER.format("")
FILE = ".opencode/agents/worker.md"


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = GitProject.create(tmp_path / "pack", {FILE: GUARDED})
    monkeypatch.chdir(project.path)
    return project


@pytest.fixture
def olympus(capsys):
    def run(*args):
        exit = main(list(args))
        return exit, "".join(capsys.readouterr())

    return run


def test_explain_gives_a_codes_cause_and_fix(olympus):
    code = catalogue()["rule-shadowed"]
    assert olympus("explain", code.name) == (0, f"rule-shadowed (suite agents)\nCause: {code.cause}\nFix: {code.fix}\n")


def test_explain_alone_lists_the_codes(olympus):
    assert "agents     agent-dropped\n" in olympus("explain")[1]


def test_explain_gives_the_decision_and_what_it_overrules(olympus, project):
    assert olympus("explain", "worker", "shell", "git push") == (
        0,
        "deny: worker shell git push\n"
        f'Decided by shell "git push *": deny ({FILE}:6)\n'
        f'  overrules shell "git *": allow ({FILE}:5)\n'
        '  overrules * "*": allow (built into OpenCode)\n',
    )


@pytest.mark.parametrize(
    ("question", "note"),
    [
        (("bash", "git push"), "Ask about `shell`"),
        (("edit", "./a"), "without ./"),
        (("edit", "/etc/hosts"), "`external_directory`"),
        (("read", "../a"), "`external_directory`"),
        (("shell", "git status && git push"), "judges each command"),
        (("shell", "git log $(git push)"), "judges each command"),
        (("subagent", "plan"), "plan cannot run as a child"),
    ],
)
def test_explain_warns_of_an_answer_that_would_mislead(olympus, project, question, note):
    assert note in olympus("explain", "worker", *question)[1]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["explain", "rule-shadow"], "Did you mean 'rule-shadowed'?"),
        (["explain", "wroker", "edit", "x"], "Did you mean 'worker'?"),
        (["explain", "worker", "edit"], "an agent, an action and a resource"),
        (["diff", "v9"], "the ref v9 is not in this repository"),
    ],
)
def test_bad_input_is_one_message_and_exit_4(olympus, project, args, said):
    exit, output = olympus(*args)
    assert (exit, output.count("\n")) == (4, 1)
    assert said in output


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_left_the_pipe_causes_no_traceback(unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "pytest_olympus.cli", "explain", "rule-shadowed"]
    with open(writer, "wb") as pipe:
        env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, env=env, text=True)
    assert (done.returncode, done.stderr) == (141, "")


def test_diff_shows_an_uncommitted_widening(olympus, project):
    assert olympus("diff", "main") == (0, "No change in effect since main.\n")
    project.write(FILE, UNGUARDED)
    assert olympus("diff", "main")[1] == (
        "Authority widened, or may be:\n"
        '  OpenCode agent worker: shell on "git push": deny -> allow. '
        f'Was shell "git push *": deny, now shell "git *": allow ({FILE}:5)\n'
        "\nSince main: 1 widened, 0 narrowed, 0 changed.\n"
    )


def test_diff_reads_each_revision_by_its_own_olympus_yaml(olympus, project):
    project.write("olympus.yaml", "root: .\n")
    project.commit("Describe the pack")
    (project.path / "team").mkdir()
    (project.path / ".opencode").rename(project.path / "team/.opencode")
    project.write("olympus.yaml", "root: team\n")
    assert olympus("diff", "HEAD")[1] == "No change in effect since HEAD.\n"


def test_diff_from_before_there_was_a_pack_shows_all_as_new(olympus, tmp_path):
    project = GitProject.create(tmp_path / "young")
    project.write(FILE, GUARDED)
    assert "OpenCode agent worker: new, mode subagent" in olympus("diff", "HEAD", "--source", str(project.path))[1]


def test_a_packs_text_stays_text_in_markdown(olympus, project):
    project.write(FILE, WORKER.format('    "x\\n\\n<img src=a>\\e[2J```": deny\n'))
    output = olympus("diff", "HEAD", "--format", "markdown")[1]
    page = MarkdownIt().render(output)
    assert "<h3>Authority widened, or may be</h3>" in page
    assert "&lt;img" in page
    assert "<img" not in page
    assert "\x1b" not in output
