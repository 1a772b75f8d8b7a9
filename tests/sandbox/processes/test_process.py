import os
import signal
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from pytest_olympus.errors import HarnessError, PackFault
from pytest_olympus.sandbox.processes.process import CannotStart, OwnedProcess, run

posix = pytest.mark.skipif(os.name != "posix", reason="uses signals")
LEAVE_A_CHILD = """
import subprocess, sys
sleeper = [sys.executable, "-c", "import time; time.sleep(120)"]
child = subprocess.Popen(sleeper, start_new_session=sys.platform == "linux")
print(child.pid, flush=True)
"""
SLEEP = "\nimport time; time.sleep(120)"


def python(code, *args):
    return [sys.executable, "-S", "-c", code, *args]


def test_a_command_gives_its_exit_code_and_both_streams(tmp_path):
    result = run(python("import os, sys; print(os.getcwd(), end=''); sys.exit('no')"), cwd=tmp_path)
    assert (result.exit, result.stdout, result.stderr.strip(), result.timed_out) == (1, str(tmp_path), "no", False)
    with pytest.raises(PackFault, match=r"(?s)exited with 1.*--- stderr\nno"):
        result.check()


def test_standard_input_is_empty_unless_given():
    count = python("import sys; print(len(sys.stdin.buffer.read()))")
    assert int(run(count).stdout) == 0
    assert int(run(count, stdin="é" * 500_000).stdout) == 1_000_000
    assert run(python("pass"), stdin=b"x" * 1_000_000).exit == 0


def test_a_child_gets_no_secret_and_writes_no_bytecode(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    result = run(python("import os, sys; print(os.environ.get('OPENAI_API_KEY'), sys.dont_write_bytecode)"))
    assert result.stdout.split() == ["None", "True"]


def test_a_flood_of_output_keeps_its_two_ends_in_bounded_memory():
    flood = "import os; os.write(1, b'first'); [os.write(1, bytes(1 << 20)) for _ in range(200)]; os.write(1, b'last')"
    tracemalloc.start()
    result = run(python(flood))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.stdout[:5], result.stdout[-4:], result.truncated) == ("first", "last", True)
    assert f"[{198 * 2**20 + 9} bytes left out]" in result.stdout
    assert peak < 20 << 20
    assert len(result.describe()) < 5000


def test_a_background_process_neither_hangs_nor_outlives_its_command(alive):
    result = run(python(LEAVE_A_CHILD))
    assert (result.exit, result.timed_out) == (0, False)
    assert not alive(result.stdout)


def test_a_passed_deadline_ends_the_tree(alive, eventually):
    process = OwnedProcess(python(LEAVE_A_CHILD + SLEEP))
    child = int(eventually(lambda: process.log().strip()))
    assert {process.pid, child} <= {member.pid for member in process.members()}
    result = process.finish(0.01)
    assert result.timed_out
    assert "did not finish in time" in result.describe()
    assert not alive(child)
    assert not alive(process.pid)


@posix
@pytest.mark.parametrize(
    ("end", "said", "exit_code"), [("stop", "tidied", 0), ("kill", "", -9), ("late", "tidied", -1)]
)
def test_only_a_kill_denies_the_chance_to_tidy_up_and_being_late_is_never_success(eventually, end, said, exit_code):
    code = "import signal, sys; signal.signal(15, lambda *_: sys.exit(print('tidied'))); print('up', flush=True)"
    process = OwnedProcess(python(code + SLEEP))
    eventually(process.log)
    result = {"stop": lambda: process.stop(30), "kill": process.kill, "late": lambda: process.finish(0)}[end]()
    assert (result.stdout.removeprefix("up").strip(), result.exit) == (said, exit_code)


def test_a_long_lived_process_can_be_talked_to():
    echo = "import sys\nfor line in sys.stdin: print(line.strip().upper(), flush=True)"
    with OwnedProcess(python(echo), pipe_stdin=True, pipe_stdout=True) as process:
        process.stdin.write(b"hello\n")
        process.stdin.flush()
        assert process.stdout.readline().strip() == b"HELLO"
        assert process.poll() is None
        process.stdin.close()
        assert process.wait(60) == 0


@posix
def test_a_pseudo_terminal_becomes_the_controlling_terminal():
    ours, theirs = os.openpty()
    assert OwnedProcess(["sh", "-c", "printf drawn >/dev/tty"], terminal=theirs).finish(60).exit == 0
    assert os.read(ours, 100) == b"drawn"
    os.close(ours)
    os.close(theirs)


def test_what_cannot_start_says_why(tmp_path):
    with pytest.raises(CannotStart, match="cannot start no-such-tool: it is not on PATH"):
        run(["no-such-tool"])
    with pytest.raises(CannotStart, match=r"working folder .*gone does not exist"):
        run(python("pass"), cwd=tmp_path / "gone")
    with pytest.raises(CannotStart, match="null"):
        run(python("\0"))
    with pytest.raises(PackFault, match="a command is a list of words"):
        run("git status")


@posix
def test_a_script_that_is_not_executable_says_so(tmp_path):
    (tmp_path / "install.sh").write_text("#!/bin/sh\n")
    with pytest.raises(CannotStart, match=r"cannot start \./install\.sh: Permission denied"):
        run(["./install.sh"], cwd=tmp_path)


def test_concurrent_commands_keep_their_own_results():
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda n: run(python(f"print({n}); raise SystemExit({n})")), range(12)))
    assert [(int(result.stdout), result.exit) for result in results] == [(n, n) for n in range(12)]


@posix
def test_commands_leave_no_descriptor_open():
    run(["true"])
    before = psutil.Process().num_fds()
    for _ in range(20):
        run(["true"])
    assert psutil.Process().num_fds() <= before


@posix
def test_a_killed_keeper_is_an_error_and_its_tree_is_still_ended(alive, eventually):
    process = OwnedProcess(python(LEAVE_A_CHILD + SLEEP))
    child = eventually(lambda: process.log().strip())
    os.kill(psutil.Process(process.pid).ppid(), signal.SIGKILL)
    with pytest.raises(HarnessError, match="was killed"):
        process.stop()
    eventually(lambda: not alive(child) and not alive(process.pid))
    assert run(["true"]).exit == 0
