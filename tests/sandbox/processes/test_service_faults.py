"""Thirteen ways in which a service, pytest or a stranger misbehaves. None may leak a process or bend a verdict."""

import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pytest_olympus.errors import HarnessError
from pytest_olympus.sandbox.processes.service import Service

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a keeper adopt detached processes")

SERVICE = [sys.executable, "-S", str(Path(__file__).with_name("faulty_service.py"))]
HOLDS_A_SERVICE = """
import os, pathlib, time, pytest

@pytest.fixture
def service(loopback_service):
    loopback_service({argv!r})
    pathlib.Path("ready").touch()

def test_it(service):
    {then}
"""


def pids(folder):
    found = [path.stem for path in folder.glob("*.pid")]
    assert found
    return found


@pytest.mark.parametrize("fault", ["detached-child", "bare-detached-child", "daemonises", "ignores-sigterm", "floods"])
def test_a_misbehaving_service_serves_and_is_gone_once_stopped(fault, tmp_path, alive):
    with Service([*SERVICE, fault, "{port}", tmp_path]) as service:
        with socket.create_connection(("127.0.0.1", service.port)) as connection:
            connection.sendall(b"?")
            assert connection.recv(4) == b"ours"
        assert any(map(alive, pids(tmp_path)))
    assert not any(map(alive, pids(tmp_path)))


@pytest.mark.parametrize(
    ("options", "then", "send", "exit_code"),
    [
        pytest.param([], "time.sleep(120)", (os.kill, signal.SIGINT), 2, id="sigint"),
        pytest.param([], "time.sleep(120)", (os.kill, signal.SIGTERM), -15, id="sigterm"),
        pytest.param([], "time.sleep(120)", (os.kill, 9), -9, id="sigkill"),
        pytest.param([], "time.sleep(120)", (getattr(os, "killpg", None), 9), -9, id="sigkill-to-the-group"),
        pytest.param(["--timeout=0.2", "--timeout-method=thread"], "time.sleep(120)", None, 1, id="timeout-thread"),
        pytest.param(["-n1"], "os._exit(1)", None, 1, id="worker-crash"),
    ],
)
def test_no_service_outlives_pytest(options, then, send, exit_code, tmp_path, alive, eventually):
    argv = [*SERVICE, "bare-detached-child", "{port}", str(tmp_path)]
    (tmp_path / "test_it.py").write_text(HOLDS_A_SERVICE.format(argv=argv, then=then))
    (tmp_path / "pytest.ini").write_text("[pytest]\ntimeout_func_only = true\n")
    (tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "pytest", *options],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509 (background jobs ignore it)
    ) as child:
        eventually((tmp_path / "ready").exists)
        if send:
            send[0](child.pid, send[1])
    assert child.returncode == exit_code
    assert len(pids(tmp_path)) == 2
    eventually(lambda: not any(map(alive, pids(tmp_path))), timeout=15)


def test_a_stranger_on_the_port_is_refused_and_left_alone(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        port = stranger.getsockname()[1]
        with pytest.raises(HarnessError, match=f"port {port} is held by a process that this test did not start"):
            Service([*SERVICE, "none", "{port}", tmp_path], port=port)
    assert not list(tmp_path.glob("*.pid"))


def test_a_stranger_that_binds_during_the_start_is_not_taken_for_the_service(tmp_path, alive, eventually):
    with ThreadPoolExecutor(1) as pool:
        starting = pool.submit(Service, [*SERVICE, "slow", "{port}", tmp_path])
        port = int(eventually(lambda: list(tmp_path.glob("*.port")))[0].stem)
        with socket.create_server(("127.0.0.1", port)), pytest.raises(HarnessError, match="did not start"):
            starting.result()
    assert not any(map(alive, pids(tmp_path)))
