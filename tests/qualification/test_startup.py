"""What a run loads before its first check, and what stops it from starting."""

import errno
import importlib
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.qualification import internals
from pytest_olympus.qualification.selection.profiles import MARKERS
from pytest_olympus.qualification.selection.standard_suites import standard_suites

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"
FAILING = "@pytest.mark.fast\ndef test_a(): assert False"


def test_the_run_command_loads_no_plugin_conftest_or_module_of_the_pack(author, tmp_path):
    tell = f"open({str(tmp_path / 'loaded')!r}, 'a').write(__file__)\n"
    names = ("conftest.py", "tests/conftest.py", "theirs.py", "yaml.py", "json.py", "struct.py", "execnet.py")
    author.write(dict.fromkeys(names, tell) | {".opencode/agents/a.md": AGENT})
    author.write({"pytest.ini": "[pytest]\naddopts = -p theirs\npythonpath = .\n"})
    # As the installed command starts, with the current folder off the path.
    command = [sys.executable, "-P", "-m", "pytest_olympus.cli", "run", "-n", "1"]
    done = subprocess.run(command, cwd=author.path, env=author.env, capture_output=True, text=True)
    assert "QUALIFICATION PROFILE: FAST PASS" in done.stdout, done
    assert not (tmp_path / "loaded").exists()


def test_a_script_that_a_worker_starts_finds_the_modules_beside_it(author):
    author.write({"tools/a.py": "import b", "tools/b.py": ""}).write_suite("""
        import subprocess
        @pytest.mark.fast
        def test_a(): subprocess.run([sys.executable, "-B", "tools/a.py"], check=True)
    """)
    assert author.qualify("FAST", "-n1").statuses["own::a"] == "PASS"


def test_junit_is_completed_where_pytest_writes_it(author, tmp_path):
    author.write_suite("def test_with_no_profile(): pass")
    run = author.qualify("FAST", "--junitxml=$OUT/j.xml", env={"OUT": str(tmp_path / "out")})
    assert (run.exit, ElementTree.parse(tmp_path / "out/j.xml").getroot()[0].get("errors")) == (1, "1")
    assert not (author.path / "$OUT").exists()


def test_suites_do_not_run_without_their_asserts(author, tmp_path):
    env = {"PYTHONOPTIMIZE": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    run = author.write_suite(FAILING).qualify("FAST", "--assert=plain", env=env)
    assert (run.exit, "unset PYTHONOPTIMIZE" in run.output) == (4, True)


@pytest.mark.parametrize("name", ["olympus.yml", ".olympus.yaml", "Olympus.yml", "olympus.yaml.txt", "Olympus.yaml"])
def test_a_misnamed_config_is_not_passed_over(tmp_path, name):
    (tmp_path / name).write_text("timeout: 5")
    if (tmp_path / "olympus.yaml").exists():  # the file system ignores case
        assert find_setup(tmp_path).config.timeout == 5
        return
    with pytest.raises(InputError, match=r"rename it to olympus\.yaml"):
        find_setup(tmp_path)


def test_tests_in_a_misnamed_file_are_not_run_and_helpers_are_left_alone(author):
    author.write_suite("""
        import helper
        from shared import Shared
        class TestShared(Shared): pass
    """)
    files = {
        "suites/tests_roles.py": f"import pytest\n{FAILING}",
        "suites/unmarked.py": "def test_a(): assert False",
        "suites/shared.py": "import pytest\nclass Shared:\n    @pytest.mark.fast\n    def test_b(self): pass",
        "suites/helper.py": "def test_data(): return 1",
    }
    run = author.write(files).qualify("FAST")
    not_passed = {check: status for check, status in run.statuses.items() if status != "PASS"}
    assert not_passed == {"tests_roles::suites/tests_roles.py": "NOT RUN", "unmarked::suites/unmarked.py": "NOT RUN"}
    assert (run.exit, "test_*.py" in run.output) == (2, True)


def test_a_full_disk_is_the_machines_fault_and_gives_no_traceback(author):
    author.write_suite(f"""
        def full(*args): raise OSError({errno.ENOSPC}, "No space left on device")
        @pytest.mark.fast
        def test_writes(): full()
        @pytest.mark.fast
        def test_attaches(evidence):
            if os.environ.get("FULL"):
                import pathlib
                pathlib.Path.write_bytes = full
            evidence.attach("a.txt", "text")
    """)
    run = author.qualify("FAST")
    assert (run.exit, run.statuses["own::writes"]) == (2, "NOT RUN")
    stopped = author.qualify("FAST", env={"FULL": "1"})
    assert (stopped.exit, "no verdict, since a disk is full" in stopped.output) == (4, True), stopped
    assert "Traceback" not in run.output + stopped.output


def test_a_pytest_that_is_too_old_or_lacks_a_private_name_is_named(monkeypatch):
    internals.check_pytest()
    monkeypatch.delattr("_pytest.config.ConftestImportFailure")
    with pytest.raises(pytest.UsageError, match=r"lacks _pytest\.config:ConftestImportFailure.*upgrade pytest-olympus"):
        internals.check_pytest()
    monkeypatch.undo()
    monkeypatch.setattr(pytest, "version_tuple", (8, 4, 2))
    with pytest.raises(pytest.UsageError, match=r"needs pytest 9\.2 or later"):
        internals.check_pytest()


@pytest.mark.parametrize("suite", standard_suites(), ids=lambda suite: suite.name)
def test_a_standard_suite_has_no_check_outside_the_profiles_under_which_it_is_imported(suite):
    module = importlib.import_module(suite.module)
    marks = getattr(module, "pytestmark", [])
    marks = list(marks) if isinstance(marks, list) else [marks]
    for name, test in vars(module).items():
        marks += getattr(test, "pytestmark", []) if name.startswith("test_") else []
    assert {mark.name for mark in marks}.intersection(MARKERS) <= set(suite.markers)


def test_fast_imports_no_suite_that_it_cannot_run(author):
    author.write_suite("""
        @pytest.mark.fast
        def test_a():
            suites = [name for name in sys.modules if name.endswith(".suite") or ".standard." in name]
            assert [name for name in suites if "olympus" in name] == ["pytest_olympus.standard.agents"]
    """)
    assert author.qualify("FAST").statuses["own::a"] == "PASS"
