from pytest_olympus.evidence.record import Check, Record
from pytest_olympus.evidence.views import annotations
from pytest_olympus.findings import Finding


def lines_for(*findings, prefix="."):
    record = Record(checks=[Check("agents::load", "agents", "FAIL", findings=list(findings))])
    return annotations.render(record, prefix).splitlines()


def test_each_fault_is_annotated_and_accepted_findings_are_not(record_with):
    assert annotations.render(record_with(), "packs/hive").splitlines() == [
        "::error file=packs/hive/agents/worker.md,line=4,title=agent-dropped::worker is dropped",
        "::error title=worker%3A%3Aroute::FAIL: assert worker%0A  was false",
        "::warning title=codex%3A%3Aload::NOT RUN: the worker is not on PATH",
        "::warning file=packs/hive/opencode.json,line=2,title=unknown-key::worker is unknown",
    ]


def test_text_is_escaped_as_the_runner_reads_it():
    assert lines_for(Finding("code", "100%0A, a: b:\nc\nd", "a,line=1::b%.md", 2)) == [
        "::error file=a%2Cline=1%3A%3Ab%25.md,line=2,title=code::100%250A, a: b: c"
    ]


def test_a_packs_text_starts_no_command_of_its_own(record_with, markup):
    text = annotations.render(record_with(markup), "")
    assert len(text.splitlines()) == 4
    assert "##[" not in text


def test_a_path_is_given_from_the_repositorys_root_or_not_at_all():
    inside, outside = Finding("a", "wrong", "../olympus.yaml", 3), Finding("b", "wrong", "../../olympus.yaml", 3)
    assert set(lines_for(inside, outside, prefix="pack")) == {
        "::error file=olympus.yaml,line=3,title=a::wrong",
        "::error title=b::../../olympus.yaml:3: wrong",
    }


def test_what_github_would_drop_is_counted():
    lines = lines_for(*(Finding("code", "wrong", "a.md", line) for line in range(1, 26)))
    assert lines[10:] == ["::notice::15 more are in the evidence bundle."]
