"""Runs 200 tests that each take a project, a home, a mock and a service, and looks for what they leave behind.

python -m ci.soak [--repeats N]
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import sys
from pathlib import Path

import psutil

from ci.repeat import survivors
from pytest_olympus.sandbox.folders import new_folder, remove_folder
from pytest_olympus.sandbox.processes.process import OwnedProcess

_TESTS = """
import json, os, socket, sys, threading
import psutil, pytest

SERVICE = '''
import socket, subprocess
subprocess.Popen(["sleep", "600"], start_new_session=True)
listener = socket.create_server(("127.0.0.1", {port}))
while True:
    with listener.accept()[0] as connection:
        connection.sendall(connection.recv(16))
'''

@pytest.mark.parametrize("n", range(200))
def test_takes_everything(n, git_project, xdg_home, mock_cli, loopback_service):
    tool = mock_cli("tool").on(stdout=str(n))
    assert git_project.run(["tool", "x"]).stdout == str(n)
    assert [call.argv for call in tool.calls] == [["x"]]
    assert git_project.status() == []
    service = loopback_service([sys.executable, "-S", "-c", SERVICE])
    with socket.create_connection(("127.0.0.1", service.port)) as connection:
        connection.sendall(b"ping")
        assert connection.recv(16) == b"ping"
    me = psutil.Process()
    sample = {"port": service.port, "rss": me.memory_info().rss, "handles": me.num_fds() + threading.active_count()}
    with open(f"{os.getpid()}.samples", "a") as samples:
        print(json.dumps(sample), file=samples)
"""
_MOST_GROWTH_A_TEST = 64 << 10
_MOST_HANDLES_GAINED = 4


def soak(folder: Path) -> list[str]:
    """One run in `folder`, and its faults."""
    (folder / "test_soak.py").write_text(_TESTS, "utf-8")
    (temp := folder / "tmp").mkdir()
    argv = [sys.executable, "-m", "pytest", "-q", "-n4", f"--basetemp={folder / 'xdist'}"]
    # Whatever escapes from the tests is adopted by this process's keeper, where it can be counted.
    with OwnedProcess(argv, cwd=folder, env=os.environ | {"TMPDIR": str(temp)}) as tests:
        if tests.wait(900) != 0 or "200 passed" not in tests.log():
            return [tests.stop().describe()]
        faults = [f"process left: {member}" for member in survivors(tests)]
        workers = [list(map(json.loads, path.read_bytes().splitlines())) for path in folder.glob("*.samples")]
        listening = {each.laddr[1] for each in psutil.net_connections() if each.laddr and each.status == "LISTEN"}
        faults += [f"port left: {each['port']}" for samples in workers for each in samples if each["port"] in listening]
    faults += [f"folder left: {path}" for path in temp.iterdir()]
    settled = [samples[len(samples) // 2 :] for samples in workers if len(samples) >= 10]
    growth = statistics.mean((samples[-1]["rss"] - samples[0]["rss"]) / len(samples) for samples in settled)
    gained = max(samples[-1]["handles"] - samples[0]["handles"] for samples in settled)
    print(f"{tests.log('stdout').splitlines()[-1]}; a worker grew by {growth / 1024:.0f} KiB a test")
    if growth > _MOST_GROWTH_A_TEST:
        faults.append("memory is not flat")
    if gained > _MOST_HANDLES_GAINED:
        faults.append(f"a worker gained {gained} descriptors and threads")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10)
    for _ in range(parser.parse_args().repeats):
        folder = new_folder("soak")
        if faults := soak(folder):
            print(*faults, f"kept: {folder}", sep="\n")
            return 1
        remove_folder(folder)
    print("no process, port or folder was left")
    return 0


if __name__ == "__main__":
    sys.exit(main())
