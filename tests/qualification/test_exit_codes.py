"""No way of not running a required check, or of failing it, ends in exit 0."""

import json
import os

import pytest

PASSING = "@pytest.mark.fast\ndef test_a(): assert 1 + 1 == 2\n"
FAILING = "@pytest.mark.fast\ndef test_a(): assert 1 + 1 == 3\n"
EXITS = "@pytest.mark.fast\ndef test_b(): pytest.exit('enough', returncode=0)\n"
DROPS_ITEMS = "def pytest_collection_modifyitems(items): items[:] = [i for i in items if i.name != 'test_a']\n"
EXITS_LATE = "import pytest\ndef pytest_sessionfinish(): pytest.exit('fine', returncode=0)\n"
FLIPS_REPORTS = """
import pytest
@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    report.outcome = "passed"
    return report
"""

# One worker is enough to put a process between a check and its verdict. test_statuses.py has two.
here_and_on_a_worker = pytest.mark.parametrize("workers", ["-n0", "-n1"])


def case(name, exit, status, code=PASSING, *, args=(), conftest="", env=None, check="own::a"):
    return pytest.param(code, args, conftest, env, exit, check, status, id=name)


@here_and_on_a_worker
@pytest.mark.parametrize(
    ("code", "args", "conftest", "env", "exit", "check", "status"),
    [
        case("control", 0, "PASS"),
        case("failure", 1, "FAIL", FAILING),
        case("skip", 1, "FAIL", "@pytest.mark.skip\n" + PASSING),
        case("xfail", 1, "FAIL", "@pytest.mark.xfail\n" + FAILING),
        case("xfail-not-run", 1, "FAIL", "@pytest.mark.xfail(run=False)\n" + PASSING),
        case("returns-false", 1, "FAIL", "@pytest.mark.fast\ndef test_a(): return False\n"),
        case("-k", 2, "NOT RUN", args=["-k", "agents"]),
        case("-m", 2, "NOT RUN", "@pytest.mark.slow\n" + PASSING, args=["-m", "not slow"]),
        case("mistyped-marker", 2, "NOT RUN", args=["-m", "fsat"]),
        case("--deselect", 2, "NOT RUN", args=["--deselect", "suites/test_own.py::test_a"]),
        case("PYTEST_ADDOPTS", 2, "NOT RUN", env={"PYTEST_ADDOPTS": "-k agents"}),
        case(
            "importorskip", 2, "NOT RUN", "pytest.importorskip('absent')\n" + PASSING, check="own::suites/test_own.py"
        ),
        case("conftest-drops", 2, "NOT RUN", conftest=DROPS_ITEMS),
        case(
            "collect_ignore", 2, "NOT RUN", conftest="collect_ignore = ['test_own.py']", check="own::suites/test_own.py"
        ),
        case("--collect-only", 2, "NOT RUN", args=["--collect-only"]),
        case("--setup-only", 2, "NOT RUN", args=["--setup-only"]),
        case("--setup-plan", 2, "NOT RUN", args=["--setup-plan"]),
        case("exit", 2, "NOT RUN", PASSING + EXITS, check="own::b"),
        case("exit-after-failure", 1, "FAIL", FAILING + EXITS),
        case("exit-at-finish", 1, "FAIL", FAILING, conftest=EXITS_LATE),
        case("report-flipped", 1, "FAIL", FAILING, conftest=FLIPS_REPORTS),
        case("collection-error", 1, "ERROR", "import absent\n", check="own::suites/test_own.py"),
        case("SystemExit-on-import", 1, "ERROR", "sys.exit(0)\n", check="own::suites/test_own.py"),
        case("broken-conftest", 1, "ERROR", conftest="import absent", check="run::conftest"),
        case("no-profile-marker", 1, "ERROR", "def test_a(): assert 1 + 1 == 2\n"),
    ],
)
def test_the_verdict_and_exit_code(author, workers, code, args, conftest, env, exit, check, status):
    author.write_suite(code).write({"suites/conftest.py": conftest})
    run = author.qualify("FAST", workers, *args, env=env)
    assert (run.exit, run.check(check)["status"]) == (exit, status), run
    assert run.last_line.startswith(f"QUALIFICATION PROFILE: FAST {('PASS', 'FAIL', 'PARTIAL')[exit]} (PASS=")
    assert "INTERNALERROR" not in run.output


@pytest.mark.parametrize("arg", ["--lf", "--ignore=suites", "suites"])
def test_other_ways_to_select_are_refused(author, arg):
    run = author.write_suite(FAILING).qualify("FAST", arg)
    assert run.exit == 4
    assert "use --olympus-suite=NAME instead" in run.output


def test_with_the_plugin_disabled_the_option_is_unknown(author):
    run = author.write_suite(FAILING).qualify("FAST", "-p", "no:olympus")
    assert (run.exit, "unrecognized arguments: --olympus-profile" in run.output) == (4, True)


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
@pytest.mark.parametrize("death", ["os._exit(0)", "os.kill(os.getpid(), 9)"])
def test_a_process_that_dies_leaves_no_passing_report(author, tmp_path, workers, death):
    author.write_suite(f"@pytest.mark.fast\ndef test_a():\n    if os.environ.get('DIE'): {death}\n")
    args = (f"--olympus-evidence={tmp_path / 'bundle'}", f"--junitxml={tmp_path / 'junit.xml'}")
    assert author.qualify("FAST", *args).report["verdict"] == "PASS"
    run = author.qualify("FAST", workers, *args, env={"DIE": "1"})
    assert run.exit != 0
    assert run.report["verdict"] == "FAIL"
    if workers == "-n2":
        assert (run.exit, run.statuses["own::a"]) == (1, "ERROR")
    else:
        assert sorted(set(os.listdir(run.bundle)) - {".lock"}) == ["report.json"]
        assert not (tmp_path / "junit.xml").exists()


def test_a_refused_run_takes_away_the_earlier_pass(author, tmp_path):
    evidence = f"--olympus-evidence={tmp_path / 'bundle'}"
    assert author.write_suite(PASSING).qualify("FAST", evidence).exit == 0
    assert author.write({"olympus.yaml": "sweets: []"}).qualify("FAST", evidence).exit == 4
    assert json.loads((tmp_path / "bundle/report.json").read_text())["verdict"] == "FAIL"


def test_an_interrupt_leaves_the_rest_not_run(author):
    run = author.write_suite("@pytest.mark.fast\ndef test_stop(): raise KeyboardInterrupt\n" + PASSING).qualify("FAST")
    assert (run.exit, run.statuses["own::stop"], run.statuses["own::a"]) == (2, "NOT RUN", "NOT RUN")


def test_an_interrupt_stops_the_run_also_after_a_finding(author):
    suite = """
from pytest_olympus.findings import Finding
def found():
    yield Finding("own-code", "bad")
    raise KeyboardInterrupt
@pytest.mark.fast
def test_stop(evidence): evidence.judge(found())
"""
    assert author.write_suite(suite + PASSING).qualify("FAST").statuses["own::a"] == "NOT RUN"


def test_a_profile_with_no_checks_does_not_pass(author):
    run = author.write_suite(PASSING, "profiles: {nightly: slow}").qualify("Nightly")
    assert (run.exit, run.last_line) == (2, "QUALIFICATION PROFILE: NIGHTLY PARTIAL (PASS=0; FAIL=0; NOT RUN=0)")
