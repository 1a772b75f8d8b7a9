import pytest

TWO_CORES = {"PYTEST_XDIST_AUTO_NUM_WORKERS": "2"}
TESTS = """
import os, pytest
pytestmark = pytest.mark.full
seen = []
@pytest.mark.parametrize("n", range({count}))
def test_in_order(n, evidence):
    evidence.attach("worker.txt", os.environ.get("PYTEST_XDIST_WORKER", "none"))
    seen.append(n)
    assert seen == list(range(n + 1))
"""


def write_suites(author, count, more=""):
    author.write_suite(TESTS.format(count=count) + more)
    return author.write({"suites/test_other.py": TESTS.format(count=count)})


def workers_of(run, suite):
    checks = [check for check in run.report["checks"] if check["id"].startswith(f"{suite}::in_order")]
    return {(run.bundle / check["artifacts"][0]["path"]).read_text() for check in checks}


def test_a_long_plan_takes_workers_and_keeps_each_file_on_one(author):
    more = """
import uuid
@pytest.mark.parametrize("word", {"a", "b", "c", "d", "e", "f", "g", uuid.uuid4().hex})
def test_ids_that_differ_between_processes(word): assert len(word) in (1, 32)
"""
    run = write_suites(author, 20, more).qualify("FULL", env=TWO_CORES)
    assert (run.exit, "checks on 2 workers" in run.stdout) == (0, True), run
    assert sorted([*workers_of(run, "own"), *workers_of(run, "other")]) == ["gw0", "gw1"]
    assert sum(check.startswith("own::ids_that_differ") for check in run.statuses) == 8


@pytest.mark.parametrize(("count", "options"), [(3, []), (20, ["-n0"]), (20, ["-s"]), (20, ["--pdb"])])
def test_a_short_plan_and_some_options_take_none(author, count, options):
    run = write_suites(author, count).qualify("FULL", *options, env=TWO_CORES)
    assert (run.exit, workers_of(run, "own")) == (0, {"none"}), run


def test_a_check_that_kills_its_worker_is_the_only_error(author):
    more = "def test_dies(): os.kill(os.getpid(), 9)\ndef test_after(evidence): assert evidence\n"
    run = write_suites(author, 20, more).qualify("FULL", env=TWO_CORES)
    assert "checks on 2 workers" in run.stdout
    assert {check: status for check, status in run.statuses.items() if status != "PASS"} == {"own::dies": "ERROR"}


def test_a_changed_run_says_why_before_it_starts(author):
    write_suites(author, 1).commit()
    run = author.write({"other.txt": ""}).qualify("FULL", "--olympus-changed")
    assert run.stdout.count("no suite claims other.txt") == 1
    assert run.stdout.index("no suite claims other.txt") < run.stdout.index("[100%]")
