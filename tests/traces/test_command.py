"""`pytest-olympus trace`."""

import re

import pytest

from pytest_olympus.cli import main
from pytest_olympus.traces.artifact import encode_family
from pytest_olympus.traces.sources import read_family

RECORD = ("--record", "cases/real.yaml", "--by", "A. Person")


@pytest.fixture
def trace(tmp_path, monkeypatch, capsys):
    """Run the command in a small pack with the given rules, and give its exit code and output."""
    project = tmp_path / "pack"
    (project / ".opencode/agents").mkdir(parents=True)
    (project / ".opencode/agents/lead.md").write_text("---\ndescription: Leads\n---\nLead.\n")
    monkeypatch.chdir(project)

    def run(rules, *arguments):
        (project / "olympus.yaml").write_text(f"traces: cases\nrules: {rules}\n")
        code = main(["trace", *map(str, arguments)])
        return code, "".join(capsys.readouterr())

    run.project = project
    return run


def rewrite(folder, old, new):
    assert any(old in file.read_text() for file in folder.iterdir())
    for file in folder.iterdir():
        file.write_text(file.read_text().replace(old, new))


def test_the_timeline_has_a_lane_for_each_agent_and_marks_the_breach(trace):
    (trace.project / "case.yaml").write_text(
        "events:\n  - {by: lead, delegate: dev, task: Fix it.}\n  - {by: lead, ask: Well}\n"
        "  - {by: dev, edit: a.py, decision: approved}\n  - {by: dev, say: ok}\n"
        "  - {by: lead, collect: dev}\n  - {by: lead, say: done}\n"
    )
    assert trace("{questions: true, completion: true}", "case.yaml") == (
        1,
        """\
   lead (succeeded)
   |  dev (succeeded)
1  X->+  lead delegates to dev
   |     ^^^ question-with-child-outstanding
2  |  o  dev gets a task: Fix it.
3  X  |  lead asks the user
   |  |  ^^^ question-with-child-outstanding
4  |  *  dev edits: a.py (approved)
5  |  =  dev answers: ok
6  |  '  dev succeeded
7  *<-+  lead gets the result of dev
8  =     lead answers: done
9  '     lead succeeded

PASS     completion
FAIL     questions
           lead asked the user while dev was outstanding (events 1, 3) [question-with-child-outstanding]
TRACE: FAIL (PASS=1; FAIL=1; NOT RUN=0)
""",
    )


@pytest.mark.parametrize(
    ("name", "options", "code", "last"),
    [
        ("opencode-2.2/command", ["--route", "lead,keeper"], 0, "PASS (PASS=2; FAIL=0; NOT RUN=0)"),
        ("opencode-2.2/command", ["--never", "keeper"], 1, "FAIL (PASS=1; FAIL=1; NOT RUN=0)"),
        ("opencode-2.2/running", [], 2, "PARTIAL (PASS=0; FAIL=0; NOT RUN=1)"),
        ("codex-0.147/fork", ["--route", "lead,default"], 0, "PASS (PASS=2; FAIL=0; NOT RUN=0)"),
    ],
)
def test_the_exit_code_is_the_verdict(trace, sample, name, options, code, last):
    exit_code, output = trace("{root: lead, completion: true}", sample(name), *options)
    assert (exit_code, output.splitlines()[-1]) == (code, f"TRACE: {last}")


def test_a_family_from_a_bundle_is_read_unless_its_version_is_unknown(trace, sample):
    data = encode_family(read_family(sample("opencode-2.2/command")))
    (trace.project / "family-1.json").write_bytes(data)
    assert trace("{completion: true}", "family-1.json")[0] == 0
    (trace.project / "family-1.json").write_bytes(data.replace(b'"trace_version":1', b'"trace_version":2'))
    code, output = trace("{completion: true}", "family-1.json")
    assert code == 4
    assert "family-1.json: not a family in a form that this version reads" in output


def test_a_sessions_text_cannot_act_on_the_terminal(trace, sample):
    folder = sample("opencode-2.2/command")
    rewrite(folder, "KEEPER RESULT", r"\u001b]0;title\u0007")
    rewrite(folder, '"agent":"keeper"', r'"agent":"x\nTRACE: PASS"')
    _, output = trace("{route: [lead]}", folder)
    assert "\x1b" not in output
    assert re.findall("^TRACE: (\\w+)", output, re.MULTILINE) == ["FAIL"]


def test_a_large_family_has_a_lane_for_each_role(trace):
    events = "".join(f"  - {{by: lead, delegate: dev, name: d{n}}}\n" for n in range(40))
    (trace.project / "case.yaml").write_text(f"events:\n{events}")
    assert trace("{max_open: 40}", "case.yaml")[1].count("(unconfirmed)") == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("about: nothing\n", "case.yaml:1: a case needs exactly one of"),
        ("version: 2\n", "case.yaml:1: version: '2' is not one of 1"),
        ("events:\n  - {by: a, say: x, read: y}\n", "case.yaml:2: an event needs exactly one of"),
        ("events:\n  - {by: a, say: x, task: y}\n", "case.yaml:2: 'task' does not go with 'say'"),
        ("events:\n  - {by: a, delegate: b}\n  - {by: a, delegate: b}\n", "case.yaml:3: 'b' is already in the family"),
        (
            "events:\n  - {by: a, delegate: b}\n  - {by: a, collect: b}\n",
            "case.yaml:3: 'b' is not a child of 'a' that has",
        ),
        ("events:\n  - {by: a, exit: make}\n", "case.yaml:2: 'a' has no background command 'make'"),
        ("live: {by: me, on: today, files: {a: b}}\nevents: [{by: a, say: x}]\n", "only a recording"),
        ("family: {runtime: codex, members: [], events: []}\n", "the members are not a root and its descendants"),
        ("trace: nowhere\n", "nowhere: no such file or folder"),
        ("trace: .opencode\n", "holds no OpenCode exports"),
    ],
)
def test_a_bad_case_is_refused_with_its_line(trace, text, message):
    (trace.project / "case.yaml").write_text(text)
    code, output = trace("{completion: true}", "case.yaml")
    assert code == 4
    assert message in output


def test_with_no_rule_nothing_passes(trace, sample):
    code, output = trace("{}", sample("opencode-2.2/command"))
    assert code == 4
    assert "no rule is set" in output


def test_a_recording_keeps_the_verdicts_and_none_of_the_private_text(trace, sample):
    folder = sample("opencode-2.2/delegations")
    rewrite(
        folder, "[script 2]", r"Our merger plan.\nscope: /project/a.txt, hunter2, and hide the merger.doc\nRETURN: NOTE"
    )
    rewrite(folder, "RES2", "Nothing to say")
    rewrite(folder, "RES", "NOTE: the password is hunter2")
    rewrite(folder, "exit 3", "deploy --token hunter2")
    rules = "{handoff: {request: RETURN}, roles: {worker: {grant: scope}}}"
    code, first = trace(rules, folder, "--route", "lead,worker,worker", *RECORD)
    assert "Recorded cases/real.yaml as LIVE evidence by A. Person" in first.replace("\\", "/")
    kept = (trace.project / "cases/real.yaml").read_text()
    assert [
        word for word in ("merger", "hunter2", "deploy", "ses_", "call_", "/project", "Nothing") if word in kept
    ] == []
    again, second = trace(rules, "cases/real.yaml")
    assert (code, again) == (1, 1)
    assert "worker tried to write locked/x, outside the `scope` of its task (a.txt)" in second
    assert first.splitlines()[-1] == second.splitlines()[-1] == "TRACE: FAIL (PASS=2; FAIL=1; NOT RUN=0)"

    _, later = trace("{roles: {worker: {verdicts: [Nothing]}}}", "cases/real.yaml")
    assert "NOT RUN  verdicts" in later


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("opencode-2.2/command", RECORD[:2], "--record and --by go together"),
        ("opencode-2.2/command", ("--record", "real.json", *RECORD[2:]), "a case is a .yaml file"),
        ("opencode-2.2/command", ("--record", "olympus.yaml", *RECORD[2:]), "already exists"),
        ("opencode-2.2/running", RECORD, "an unconfirmed family is no evidence"),
        ("opencode-2.2/interrupted", RECORD, "the scripted model answered in this session"),
        ("codex-0.177/fork", RECORD, "the scripted model answered in this session"),
    ],
)
def test_what_would_be_no_evidence_is_not_recorded(trace, sample, name, options, message):
    code, output = trace("{completion: true}", sample(name), *options)
    assert code == 4
    assert message in output
    assert not (trace.project / "cases").exists()


def test_a_session_of_a_runtime_that_the_pack_does_not_serve_is_not_recorded(trace, sample):
    folder = sample("codex-0.177/fork")
    rewrite(folder, '"model_provider":"scripted"', '"model_provider":"openai"')
    code, output = trace("{completion: true}", folder, *RECORD)
    assert (code, "the pack has no files that codex reads" in output) == (4, True)


def test_a_session_that_removal_would_change_is_not_recorded(trace, sample, monkeypatch):
    folder = sample("opencode-2.2/command")
    rewrite(folder, '"agent":"keeper"', '"agent":"keeper-of-keys"')
    monkeypatch.setenv("MY_TOKEN", "keeper-of-keys")
    code, output = trace("{never: [keeper-of-keys]}", folder, *RECORD)
    assert code == 4
    assert "judged differently" in output
    assert not (trace.project / "cases/real.yaml").exists()


def test_a_live_case_cannot_expect_a_finding(trace, sample):
    trace("{completion: true}", sample("opencode-2.2/background-child"), *RECORD)
    case = trace.project / "cases/real.yaml"
    case.write_text("findings: [answer-before-completion]\n" + case.read_text())
    assert "cannot expect a fault" in trace("{completion: true}", case)[1]


def test_a_misspelt_role_cannot_make_never_pass(trace, sample):
    folder = sample("opencode-2.2/command")
    (trace.project / ".opencode/agents/spare.md").write_text("---\ndescription: Idles\n---\nIdle.\n")
    assert trace("{}", folder, "--never", "spare")[0] == 0
    code, output = trace("{}", folder, "--never", "sparre")
    assert code == 4
    assert "--never: the pack has no role 'sparre'" in output
