"""Runs RUNTIME on the Olympus pack again and again, and looks for flaky checks, leaks and stray connections.

With --offline (Linux, with unshare, ip and strace), the only network is loopback and every connection is traced.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from pathlib import Path

from ci.benchmarks.packs import copy_olympus
from pytest_olympus.sandbox.folders import new_folder, remove_folder
from pytest_olympus.sandbox.processes.process import OwnedProcess

_LAST_EXITS_S = 3.0
_DEADLINE_S = 3600
_OFFLINE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
_TRACE = ["strace", "--follow-forks", "--seccomp-bpf", "--decode-fds=socket", "--trace=connect,sendto,listen"]


def run_once(pack: Path, workers: int, offline: bool) -> list[str]:
    temp, trace = pack.parent / "tmp", pack.parent / "connections"
    temp.mkdir(exist_ok=True)
    argv = [
        sys.executable,
        "-m",
        "pytest",
        "--olympus-profile=RUNTIME",
        "-q",
        f"-n{workers}",
        f"--basetemp={temp}-xdist",
    ]
    if offline:
        argv = [*_OFFLINE, *_TRACE, f"--output={trace}", *argv]
    # Whatever escapes from the run is adopted by this process's keeper, where it can be counted.
    with OwnedProcess(argv, cwd=pack, env=os.environ | {"TMPDIR": str(temp)}) as run:
        if run.wait(_DEADLINE_S) != 0:
            return [run.stop().describe()]
        faults = [f"process left: {member}" for member in survivors(run)]
        print(f"-n{workers}: {run.log('stdout').splitlines()[-1]}", flush=True)
    faults += [f"folder left: {path}" for path in temp.iterdir()]
    return faults + (stray_connections(trace.read_text(errors="replace")) if offline else [])


def survivors(run: OwnedProcess) -> list[object]:
    """What is still alive once the three seconds that clean-up may take are over."""
    deadline = time.monotonic() + _LAST_EXITS_S
    while run.members() and time.monotonic() < deadline:
        time.sleep(0.05)
    return list(run.members())


def stray_connections(trace: str) -> list[str]:
    """Every address that was dialled, but on which no process of the run listened."""
    ours = set(re.findall(r"listen\(\d+<TCP(?:v6)?:\[\[?(127\.0\.0\.1|::1)\]?:(\d+)\]>", trace))
    dialled = [(host, port) for port, host in re.findall(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"', trace)]
    print(f"{len(dialled)} connections were traced, to {len(set(dialled))} addresses")
    if not dialled:
        return ["the trace shows no connection at all, so it proves nothing"]
    return [f"connection to {host}:{port}" for host, port in sorted(set(dialled) - ours)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 2])
    parser.add_argument("--offline", action="store_true")
    args = parser.parse_args()
    folder = new_folder("repeat")
    pack = copy_olympus(folder / "pack")
    for workers in args.workers:
        for _ in range(args.repeats):
            if faults := run_once(pack, workers, args.offline):
                print(*faults, f"kept: {folder}", sep="\n")
                return 1
    remove_folder(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
