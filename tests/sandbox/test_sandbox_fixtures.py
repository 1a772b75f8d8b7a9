"""The fixtures as a user meets them: in a plain pytest run, in a folder with no pack."""

import os
import re
import sys
from pathlib import Path

import pytest

from pytest_olympus.sandbox.processes.process import run

TESTS = """
import sys, pytest

def test_passes(git_project, xdg_home, mock_cli, mock_opencode):
    git_project.run(["opencode", "--version"]).check()

def test_skips(olympus_work):
    pytest.skip()

def test_differs(git_project):
    before = git_project.snapshot()
    git_project.write("new.txt", "")
    assert git_project.snapshot() == before

def test_ignores_a_refusal(git_project, mock_cli):
    mock_cli("npm")
    git_project.run(["npm", "publish"])

@pytest.fixture
def calls_npm_afterwards(git_project, mock_cli):
    mock_cli("npm")
    yield
    git_project.run(["npm", "prune"])

def test_refusal_in_teardown(calls_npm_afterwards):
    pass

def test_shows_the_service(loopback_service):
    code = "import socket, time; print('I SAID', 'THIS', flush=True)"
    code += "; s = socket.create_server(('127.0.0.1', {port})); time.sleep(99)"
    loopback_service([sys.executable, "-c", code])
    assert False

def test_unconfirmed_clean_up(loopback_service):
    service = loopback_service([sys.executable, "-m", "http.server", "-b", "127.0.0.1", "{port}"])
    service.process.members()[0].parent().kill()
"""
CONTENDERS = """
import os, time, pytest

@pytest.fixture
def uses_it_until_teardown():
    yield
    time.sleep(0.05)
    os.remove("in-use")

@pytest.mark.parametrize("n", range(6))
def test_alone(uses_it_until_teardown, olympus_reserve, n):
    olympus_reserve("the test of olympus_reserve")
    open("in-use", "x").close()
"""


def run_pytest(folder, tests, *options):
    (folder / "test_it.py").write_text(tests, "utf-8")
    (folder / "tmp").mkdir()
    env = os.environ | {"TMPDIR": str(folder / "tmp"), "COLUMNS": "200"}
    return run([sys.executable, "-m", "pytest", "-rA", *options], cwd=folder, env=env, timeout=110)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    if os.name != "posix":
        pytest.skip("one of these tests kills a keeper")
    folder = tmp_path_factory.mktemp("plain")
    return run_pytest(folder, TESTS).stdout, folder / "tmp"


def test_only_failed_tests_keep_their_folders_and_each_says_where(plain):
    output, temp = plain
    printed = {Path(path) for path in re.findall(r"work folder, kept -+\s+(.+?)\r?\n", output)}
    assert "PASSED test_it.py::test_passes" in output
    assert printed == set(temp.resolve().iterdir())
    assert len(printed) == 5


def test_unequal_snapshots_show_their_difference(plain):
    assert re.search(r"E +added: new.txt", plain[0])


def test_an_unscripted_call_fails_the_test_although_its_caller_went_on(plain):
    assert "FAILED test_it.py::test_ignores_a_refusal - nothing scripted this call of the mock npm" in plain[0]
    assert "npm publish" in plain[0]
    assert "npm prune" in plain[0]


def test_a_failure_shows_what_the_service_wrote(plain):
    assert "I SAID THIS" in plain[0]


def test_a_clean_up_that_cannot_be_confirmed_is_an_error(plain):
    assert "ERROR test_it.py::test_unconfirmed_clean_up - the keeper of" in plain[0]


def test_a_reservation_holds_across_workers_until_every_fixture_is_torn_down(tmp_path):
    assert "6 passed" in run_pytest(tmp_path, CONTENDERS, "-n2").check().stdout
