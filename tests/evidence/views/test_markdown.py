from markdown_it import MarkdownIt

from pytest_olympus.evidence.record import Check
from pytest_olympus.evidence.views import markdown
from pytest_olympus.findings import Finding


def outside_code(text):
    """The page as GitHub builds it, with what is inside code taken out."""
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    flat = [each for token in tokens for each in (token.children or [token])]
    return [(token.type, token.content if token.type == "text" else "") for token in flat]


def test_the_summary_has_the_verdict_times_findings_and_limits(record_with):
    text = markdown.render(record_with())
    assert text.startswith("## Qualification: FAIL\n\n`QUALIFICATION PROFILE: FULL FAIL (PASS=1; FAIL=2; NOT RUN=1)`")
    assert "- Technical execution time: `unavailable`\n- Total orchestration time: `5.40 s`" in text
    parts = {part.partition("\n")[0]: part for part in text.split("### ")}
    assert "`agent-dropped`**\n\n```text\nworker is dropped\n  at agents/worker.md:4" in parts["Findings"]
    assert "assert worker\nwas false" in parts["Failed checks"]
    assert "worker is not on PATH" in parts["Not run"]
    assert "| `agents` | 1 FAIL, 1 PASS | STATIC | 0.25 s |" in parts["Suites"]
    assert "`unknown-key`" in parts["Warnings"]
    assert "`dead-rule`" in parts["Accepted findings"]
    assert "A scripted model played worker." in parts["What this run does not prove"]


def test_one_cause_in_many_files_is_said_once(record_with):
    record = record_with()
    record.checks[0].findings += [Finding("bad-mode", "no such mode", f"{name}.md", 2) for name in "abcd"]
    assert "no such mode\n  at a.md:2, b.md:2, c.md:2, d.md:2\n" in markdown.render(record)


def test_a_suite_run_says_that_it_is_no_profile(record_with):
    record = record_with()
    record.scope.suites = ["agents"]
    assert "does not count as a profile's result" in markdown.render(record)


def test_a_packs_text_changes_nothing_outside_code(record_with, markup):
    text = markdown.render(record_with(markup))
    assert outside_code(text) == outside_code(markdown.render(record_with()))
    assert "<script>" in text
    assert "\x1b" not in text


def test_a_huge_run_fits_a_comment_and_says_what_is_left_out(record_with):
    record = record_with()
    for number in range(2000):
        findings = [Finding(f"code-{number}", "é" * 5000, f"{number}.md")]
        record.checks.append(Check(f"s{number}::a", f"s{number}", "FAIL", findings=findings))
    text = markdown.render(record)
    assert len(text.encode()) <= 65_536
    assert any(kind == "text" and "more are in the bundle's" in said for kind, said in outside_code(text))
    assert text.endswith("A scripted model played worker.\n```\n")
