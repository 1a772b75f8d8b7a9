import pytest

from pytest_olympus.evidence.record import Check, Record
from pytest_olympus.evidence.views import annotations, html, markdown
from pytest_olympus.evidence.views.causes import causes
from pytest_olympus.evidence.views.terminal import Notes, Terminal
from pytest_olympus.findings import Finding

REFUSED = "the config is refused, since `agents.max_depth` is no number"


def failed(name, *findings, reason=None, status="FAIL"):
    return Check(name, name.partition("::")[0], status, reason, findings=list(findings))


def terminal(record, tmp_path, verbosity=0):
    folders = {check.id: "/tmp/olympus-kept-abcd1234" for check in record.checks}
    view = Terminal(record, tmp_path, ["pytest"], Notes(folders), 80, verbosity)
    return "\n".join(text for text, _ in view.lines("report.html"))


def test_a_failed_install_is_one_cause_with_no_temporary_path_and_its_output_is_folded(tmp_path):
    checks = []
    for number in range(20):
        folder = f"/var/tmp/olympus-case-{number}-abcd12{number:02}"
        message = f"`bash /tmp/olympus-run-a_b1c2d3/copy-{number}/source/i.sh` cannot write {folder}/home/x\nnoise"
        checks.append(failed(f"installer::case_{number}[project]", Finding("installer-failed", message)))
    record = Record(checks=checks)
    said = "`bash {source}/i.sh` cannot write {home}/x"
    for view in (terminal(record, tmp_path), markdown.render(record), annotations.render(record, ".")):
        assert (view.count(said), "noise" in view, "tmp/" in view) == (1, False, False)
    assert "20 checks did not pass because of this." in terminal(record, tmp_path)
    assert "    noise\n" in terminal(record, tmp_path, verbosity=1)
    assert "work folder: /tmp/olympus-kept-abcd1234" in terminal(record, tmp_path, verbosity=1)
    shown, _, folded = html.render(record, tmp_path).partition('<details class="more">')
    assert (said in shown, "noise" in shown, "noise" in folded, "tmp/" in folded) == (True, False, True, False)


@pytest.mark.parametrize(
    ("later", "follows"),
    [
        (failed("runtime::loads[a]", Finding("not-loaded", "it did not load", "a.md", 3)), True),
        (failed("runtime::loads[a]", Finding("not-loaded", "it did not load", "a.md", 4)), False),
        (failed("static::again[a]", Finding("bad", "the same, in other words", "a.md")), True),
        (failed("static::again[b]", Finding("bad", "another fault", "a.md")), False),
        (failed("static::again[a]", Finding("worse", "another fault", "a.md", 3)), False),
        (failed("runtime::root", reason=f"it did not start: {REFUSED}"), True),
        (failed("runtime::root", reason="it did not start"), False),
        (failed("runtime::b", reason="it lacks the model; see static::file", status="NOT RUN"), True),
        (failed("runtime::b", reason="it lacks the model; see static::other", status="NOT RUN"), False),
        (failed("static::runs[a]", reason="'a' is not listed", status="NOT RUN"), True),
        (failed("static::runs[a]", reason="needs the network", status="NOT RUN"), False),
    ],
)
def test_only_what_follows_from_an_earlier_failure_is_counted_under_it(later, follows, tmp_path):
    record = Record(checks=[failed("static::file[a]", Finding("bad", REFUSED, "a.md", 3)), later])
    said = later.reason or later.findings[0].message
    assert len(causes(record)) == (1 if follows else 2)
    assert (said in terminal(record, tmp_path)) != follows
    assert said in " ".join(terminal(record, tmp_path, verbosity=1).split())


def test_no_failure_is_counted_under_a_warning_or_an_accepted_finding():
    first = failed("static::file[a]", Finding("odd", "odd", "a.md", 3, True), Finding("bad", "bad", "a.md", 3))
    first.accepted, first.status = [1], "ACCEPTED"
    record = Record(checks=[first, failed("runtime::loads[a]", Finding("not-loaded", "not loaded", "a.md", 3))])
    assert [cause.weight for cause in causes(record)] == ["error", "warning", "accepted"]


def test_a_run_with_many_causes_fits_120_lines_and_names_every_code(tmp_path):
    checks = []
    for code in range(10):
        for number, word in enumerate("abcdefghij"):
            findings = [
                Finding(f"error-{code}", f"{word} is wrong " * 9, f"{code}/{word}.md", number + 1),
                Finding(f"warning-{code}", f"{word} is odd " * 9, f"{code}/{word}.md", warning=True),
            ]
            checks.append(failed(f"agents::file[{code}/{word}]", *findings))
    record = Record(checks=checks)
    text = terminal(record, tmp_path)
    assert len(text.splitlines()) <= 110
    assert all(f"{weight}-{code} in 10 places" in text for weight in ("error", "warning") for code in range(10))
    assert terminal(record, tmp_path, verbosity=1).count(".md") == 200
    assert all(f"title=error-0::{word}" in annotations.render(record, ".") for word in "abcdefghij")


def test_a_finding_about_a_failed_command_has_its_error_and_no_stack(tmp_path):
    message = "it fails: `node x` exited with 1\n--- stderr\nError: no such file\n    at main (x.js:1)\n\nNode.js v22"
    text = terminal(Record(checks=[failed("render::check", Finding("render-drift", message))]), tmp_path)
    assert ("exited with 1: Error: no such file\n" in text, "at main" in text) == (True, False)


def test_a_failed_script_shows_the_end_of_its_output(tmp_path):
    output = "\n".join(f"line {number}" for number in range(300))
    text = terminal(Record(checks=[failed("checks::lint", reason=f"`lint` exited with 1\n{output}")]), tmp_path)
    assert "`lint` exited with 1\n    [294 lines left out]\n    line 294" in text


def test_what_a_stopped_check_ran_is_shown_only_with_v(tmp_path):
    finding = Finding("installer-failed", "it failed")
    record = Record(checks=[failed("installer::fresh", finding, reason=f"{finding}\n`sh i.sh` exited with 1")])
    assert ["sh i.sh" in terminal(record, tmp_path, verbosity) for verbosity in (0, 1)] == [False, True]


@pytest.mark.parametrize(("evidence", "count"), [("RUNTIME", 1), ("SYNTHETIC", 2)])
def test_only_a_runtimes_error_follows_from_a_dropped_file(evidence, count):
    dropped = failed("static::file[a]", Finding("role-dropped", "there is no x/b.toml", "a.toml", 1))
    later = failed("later::roles", Finding("missed", "missed", "a.toml"), Finding("missed", "missed", "x/b.toml"))
    later.evidence_class = evidence
    assert len(causes(Record(checks=[dropped, later]))) == count


@pytest.mark.parametrize(("dropped_at", "later_at"), [(14, None), (1, 5)])
def test_a_configs_other_faults_do_not_follow_from_a_dropped_entry(dropped_at, later_at):
    dropped = failed("static::file[c]", Finding("role-dropped", "a role is dropped", "c.toml", dropped_at))
    later = failed("later::catalogue", Finding("no-model", "there is no such model", "c.toml", later_at))
    later.evidence_class = "RUNTIME"
    assert len(causes(Record(checks=[dropped, later]))) == 2
