import subprocess
import sys
from xml.etree import ElementTree

import pytest

from pytest_olympus.findings import catalogue

SUITE = """
import time, unittest
from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
pytestmark = pytest.mark.fast

@pytest.fixture
def broken_set_up(): raise RuntimeError("no rig")
@pytest.fixture
def broken_clean_up():
    yield
    raise RuntimeError("stuck")

def test_set_up(broken_set_up): pass
def test_clean_up(broken_clean_up): pass
def test_raises(): {}["key"]
@pytest.mark.timeout(0.2, func_only=True)
def test_hangs(): time.sleep(60)
def test_subtest(subtests):
    with subtests.test(): assert 1 == 2
class TestOld(unittest.TestCase):
    def test_unit(self): self.assertEqual(1, 2)
@pytest.mark.olympus_requires("no-such-program")
def test_tool(): pass
@pytest.mark.olympus_requires("git>=99")
def test_old_tool(): pass
@pytest.mark.olympus_requires("git>=2")
def test_new_tool(): pass
@pytest.mark.olympus_requires(platform="darwin" if sys.platform == "win32" else "win32")
def test_platform(): pass
@pytest.mark.olympus_requires(platform="windows")
def test_mistyped_platform(): pass
@pytest.mark.olympus_requires(ref="v9")
def test_ref(): pass
def test_accepted(evidence): evidence.judge([Finding("own-code", "meh", "docs/a.md", 1)])
def test_half_accepted(evidence): evidence.judge(Finding("own-code", "meh", file) for file in ("docs/a.md", "b.md"))
def test_swallowed(evidence):
    with pytest.raises(Exception): evidence.judge([Finding("other-code", "bad")])
def found_then_stopped(file):
    yield Finding("own-code", "meh", file)
    raise NotRun("the rest cannot be tried")
def test_found_first(evidence): evidence.judge(found_then_stopped("b.md"))
def test_accepted_first(evidence): evidence.judge(found_then_stopped("docs/a.md"))
def test_warned(evidence): evidence.judge([Finding("smell", "hm", warning=True)])
def test_waits(evidence):
    with evidence.waiting(): time.sleep(0.05)
def test_sandboxed(git_project, evidence): evidence.attach("data.json", {"a": 1})
"""
ACCEPT = "accept: [{code: own-code, file: 'docs/*', reason: known}]"


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_each_ending_has_its_status_and_junit_agrees(author, tmp_path, workers):
    author.write_suite(SUITE, ACCEPT).commit()
    run = author.qualify("FAST", workers, f"--junitxml={tmp_path / 'junit.xml'}")
    own = {name.removeprefix("own::"): status for name, status in run.statuses.items() if name.startswith("own::")}
    assert own == {
        **dict.fromkeys(["set_up", "clean_up"], "ERROR"),
        **dict.fromkeys(["raises", "hangs", "subtest", "TestOld::unit", "mistyped_platform"], "FAIL"),
        **dict.fromkeys(["half_accepted", "swallowed", "found_first"], "FAIL"),
        **dict.fromkeys(["tool", "old_tool", "platform", "ref", "accepted_first"], "NOT RUN"),
        **dict.fromkeys(["new_tool", "warned", "waits", "sandboxed"], "PASS"),
        "accepted": "ACCEPTED",
    }
    assert run.last_line == "QUALIFICATION PROFILE: FAST FAIL (PASS=6; FAIL=8; NOT RUN=5; ERROR=2; ACCEPTED=1)"
    assert run.check("own::tool")["reason"] == "no-such-program is not on PATH"
    assert "git fetch" in run.check("own::ref")["reason"]
    assert "git" in run.report["tools"]
    assert [run.check(f"own::{name}")["evidence_class"] for name in ("waits", "sandboxed")] == ["STATIC", "SYNTHETIC"]
    times = run.check("own::waits")["times"]
    assert times["total_orchestration_s"] - times["technical_execution_s"] >= 0.049
    (artifact,) = run.check("own::sandboxed")["artifacts"]
    assert '"a": 1' in (run.bundle / artifact["path"]).read_text()
    cases = {
        case.get("name"): {part.tag for part in case}
        for case in ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    }
    assert (cases["test_swallowed"], cases["test_tool"], cases["test_accepted"]) == ({"failure"}, {"skipped"}, set())


def test_an_accept_entry_that_matches_nothing_is_a_warning(author):
    code = next(code.name for code in catalogue().values() if code.suite == "agents")
    author.write_suite(
        "@pytest.mark.fast\ndef test_a(pack): assert pack.agents", f"accept:\n- {{code: {code}, reason: r}}"
    )
    run = author.qualify("FAST")
    assert run.exit == 0
    assert [(each["code"], each["file"], each["line"]) for each in run.report["warnings"]] == [
        ("accept-unused", "olympus.yaml", 3)
    ]
    assert author.qualify(None, "--olympus-suite=own").report["warnings"] == []


def test_every_check_has_a_time_limit(author):
    author.write_suite("import time\n@pytest.mark.fast\ndef test_a(): time.sleep(60)", "timeout: 1")
    run = author.qualify("FAST")
    assert (run.statuses["own::a"], "Timeout" in run.check("own::a")["reason"]) == ("FAIL", True)


def test_x_stops_and_leaves_the_rest_not_run_also_in_junit(author, tmp_path):
    author.write_suite("pytestmark = pytest.mark.fast\ndef test_a(): assert 0\ndef test_b(): assert 1")
    run = author.qualify("FAST", "-x", "-q", f"--junitxml={tmp_path / 'junit.xml'}")
    assert (run.exit, run.statuses["own::b"]) == (1, "NOT RUN")
    assert run.check("own::b")["times"] == {"technical_execution_s": None, "total_orchestration_s": None}
    assert ElementTree.parse(tmp_path / "junit.xml").find(".//testcase[@name='b']/skipped") is not None
    assert "test session starts" not in run.output
    assert "pytest --olympus-suite=own::a" in run.output


@pytest.mark.parametrize("option", ["-n0", "-n1", "--capture=sys"])
def test_only_the_two_ends_of_a_flood_of_output_are_kept(author, option):
    code = """
        @pytest.mark.fast
        def test_a():
            print("first line", *["x" * 1023] * 5000, "last line", sep="\\n")
            assert 0
        @pytest.mark.fast
        def test_b():
            print("a line of its own")
            assert 0
    """
    run = author.write_suite(code).qualify("FAST", option)
    lines = run.stdout.splitlines()
    assert {"first line", f"[{2954 * 1024} bytes left out]", "last line", "a line of its own"} <= set(lines)
    assert lines.count("x" * 1023) == 5000 - 2954


def test_pdb_opens_in_the_failing_check(author):
    author.write_suite("@pytest.mark.fast\ndef test_a():\n    local = 6 * 7\n    assert not local")
    run = author.qualify("FAST", "--pdb", stdin="p f'local is {local}'\nc\n")
    assert (run.exit, "local is 42" in run.output) == (1, True)


def test_outside_a_qualification_fixtures_work_and_a_missing_prerequisite_skips(author):
    author.write_suite("""
        def test_pack(pack): assert pack.decide("a", "edit", "x").effect == "allow"
        @pytest.mark.olympus_requires("no-such-program")
        def test_tool(): assert 0
        @pytest.mark.olympus_each("name", lambda pack: pack.commands)
        def test_none(name): assert 0
    """)
    run = author.pytest("suites/test_own.py", "-rs")
    assert (run.exit, run.bundle) == (0, None)
    assert "1 passed, 1 skipped" in run.output
    assert "no-such-program is not on PATH" in run.output


def test_an_unrelated_run_imports_none_of_the_machinery(author):
    heavy = [
        "msgspec",
        "yaml",
        "requests",
        "filelock",
        "pytest_olympus.qualification",
        "pytest_olympus.sandbox.processes.process",
    ]
    author.write({"test_it.py": f"import sys\ndef test_it(): assert not set({heavy}) & set(sys.modules)"})
    assert author.pytest().exit == 0


def test_the_file_that_the_output_is_sent_to_is_not_a_write(author):
    author.write_suite("@pytest.mark.fast\ndef test_a(pack): assert pack.agents")
    with (author.path / "log.txt").open("wb") as log:
        command = [sys.executable, "-m", "pytest", "--olympus-profile=FAST"]
        done = subprocess.run(command, cwd=author.path, env=author.env, stdout=log, stderr=log)
    assert done.returncode == 0, (author.path / "log.txt").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="a shell pipeline")
def test_the_runs_own_log_in_the_checkout_is_not_a_write(author):
    author.write_suite("@pytest.mark.fast\ndef test_a(pack): assert pack.agents").commit()
    command = f"'{sys.executable}' -m pytest --olympus-profile=FAST --junitxml=junit.xml 2>err.log | tee out.log"
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], cwd=author.path, env=author.env, capture_output=True
    )
    assert done.returncode == 0, done.stdout
