import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_olympus.errors import HarnessError, PackFault
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.mocks import Reply
from pytest_olympus.sandbox.processes.process import run

posix = pytest.mark.skipif(os.name != "posix", reason="cmd.exe reads a mock's arguments first")
AWKWARD = [
    "",
    " ",
    "it's",
    '"q"',
    "a\nb\n",
    "$(touch ran)",
    "`touch ran`",
    "; touch ran",
    "*",
    "-n",
    "%s\\0",
    "é😀",
    "!",
]


@pytest.fixture
def home(tmp_path):
    return Home.create(tmp_path / "it's a $HOME é")


@pytest.fixture(params=["fixed", "computed"])
def tool(request, home):
    mock = home.mocks.add("tool")
    return mock.on(stdout="ok") if request.param == "fixed" else mock.respond(using=lambda call, env: Reply("ok"))


def test_a_call_is_recorded_with_its_arguments_and_folder(tool, home):
    assert run(["tool", "a b", "c"], cwd=home.path, env=home.env).stdout == "ok"
    run(["tool"], cwd=home.temp, env=home.env)
    assert [(call.argv, call.cwd) for call in tool.calls] == [(["a b", "c"], home.path), ([], home.temp)]


@posix
def test_any_argument_is_recorded_as_it_was_and_never_run(tool, home):
    args = [*AWKWARD, os.fsdecode(b"\xff")]
    assert run(["tool", *args], cwd=home.temp, env=home.env).stdout == "ok"
    assert [call.argv for call in tool.calls] == [args]
    assert not list(home.temp.iterdir())


@posix
def test_scripted_text_is_matched_and_played_as_it_was(home):
    mock = home.mocks.add("tool")
    for text in AWKWARD:
        mock.on(text, stdout=text, stderr=f"{text}\0", exit=3)
    for text in AWKWARD:
        result = run(["tool", text], cwd=home.temp, env=home.env)
        assert (result.stdout, result.stderr, result.exit) == (text, f"{text}\0", 3)
    assert not list(home.temp.iterdir())


def test_sixteen_callers_at_a_time_are_all_recorded_whole(tool):
    calls = [[str(n), str(n % 10) * (20_000 if os.name == "posix" else 20)] for n in range(32)]
    with ThreadPoolExecutor(16) as pool:
        assert set(pool.map(lambda args: subprocess.check_output([tool.path, *args]), calls)) == {b"ok"}
    assert sorted(call.argv for call in tool.calls) == sorted(calls)


@posix
def test_a_mock_needs_only_path_and_does_not_wait_for_standard_input(tool):
    with subprocess.Popen(["tool"], env={"PATH": str(tool.path.parent)}, stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0
    assert len(tool.calls) == 1


def test_the_longest_match_wins_and_then_the_latest(home):
    home.mocks.add("npm").on("run", "build", stdout="build").on("run", stdout="old").on("run", stdout="other")
    replies = [run(["npm", *args], env=home.env).stdout for args in (["run", "build", "-s"], ["run", "x"], ["run"])]
    assert replies == ["build", "other", "other"]


def test_an_unscripted_call_is_loud_and_is_reported_once(home):
    home.mocks.add("npm").on("install")
    result = run(["npm", "publish", "my pack"], env=home.env)
    assert (result.exit, "nothing scripted this call" in result.stderr) == (97, True)
    with pytest.raises(PackFault, match=r"(?s)nothing scripted.*npm publish 'my pack'"):
        home.mocks.verify()
    home.mocks.verify()


@pytest.mark.parametrize("responder", [lambda *_: 1 / 0, lambda *_: pytest.fail("no"), lambda *_: "text"])
def test_a_responder_that_goes_wrong_is_not_lost(home, responder):
    home.mocks.add("tool").respond(using=responder)
    assert run(["tool"], env=home.env).exit == 97
    with pytest.raises(HarnessError, match="could not compute its reply"):
        home.mocks.verify()


def test_bad_scripts_are_refused(home):
    with pytest.raises(PackFault, match="bare name"):
        home.mocks.add("../tool")
    with pytest.raises(PackFault, match="0 to 255"):
        home.mocks.add("tool").on(exit=256)


def test_the_fixture_also_catches_a_call_made_with_no_environment_given(mock_cli):
    mock = mock_cli("tool").on(stdout="mocked")
    assert subprocess.check_output("tool", shell=True) == b"mocked"
    assert len(mock.calls) == 1


@pytest.mark.olympus_requires("git")
def test_a_mock_of_git_does_not_reach_the_project_s_own_methods(mock_cli, git_project):
    mock = mock_cli("git").on(stdout="mocked")
    assert len(git_project.commit("Real")) == 40
    assert git_project.run(["git", "log"]).stdout == "mocked"
    assert [call.argv for call in mock.calls] == [["log"]]
