"""Projects, mock calls and services, beside the tools that people combine for them today."""

from __future__ import annotations

import itertools
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from ci.benchmarks.measure import Row, medians
from ci.environment import install_apart, install_npm
from pytest_olympus.sandbox.environment import base_environment
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.git import git
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import run
from pytest_olympus.sandbox.processes.service import Service, free_port
from pytest_olympus.sandbox.project import GitProject

Contenders = dict[str, Callable[[], object]]

_CLONE = "git clone --local"
_SERVICE = """
import socket, sys
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
print("listening", flush=True)
while True:
    listener.accept()[0].close()
"""


def measure(work: Path) -> Iterator[Row]:
    sys.path.append(str(install_apart(Path(__file__).with_name("requirements.txt"))))
    stub = install_npm(["bats-mock@1.2.5"]).parent / "bats-mock/stub.bash"
    with ExitStack() as cleanup:
        times = medians(_projects(work, 20, cleanup), rounds=25)
        yield Row("new project of 20 files", times["ours"], "pytest-git", times["pytest-git"], times_faster=4)
        contenders = _projects(work, 2000, cleanup)
        times = medians({name: contenders[name] for name in ("ours", _CLONE)}, rounds=9)
        yield Row("new project of 2,000 files", times["ours"], _CLONE, times[_CLONE], at_most=1.25)
        times = medians(_mock_calls(work, stub, cleanup), rounds=51)
        for peer, target in (("testpath", 10), ("bats-mock", 2)):
            yield Row("one recorded mock call", times["ours"], peer, times[peer], times_faster=target)
        times = medians(_services(work, cleanup), rounds=15)
        for peer in ("xprocess", "mirakuru"):
            yield Row("start, ready, stop of a service", times["ours"], peer, times[peer], times_faster=2)
        bare = partial(subprocess.run, ["true"], capture_output=True)
        times = medians({"ours": partial(run, ["true"]), "bare": bare}, rounds=51)
        yield Row("one owned command", times["ours"], "subprocess.run", times["bare"])


def _projects(work: Path, size: int, cleanup: ExitStack) -> Contenders:
    files = {f"part{n % 5}/{n}.txt": os.urandom(512).hex() for n in range(size)}
    places = (work / f"{size}-{n}" for n in itertools.count())
    origin = GitProject.create(next(places), files).path
    repository_class = import_module("pytest_git").GitRepo

    def pytest_git() -> None:
        repository = cleanup.enter_context(repository_class())
        for name, text in files.items():
            path = Path(repository.workspace, name)
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        repository.api.git.add("-A")
        repository.api.git(c=["user.name=a", "user.email=a@example.invalid"]).commit("-m", "Start")

    return {
        "ours": lambda: GitProject.create(next(places), files),
        "pytest-git": pytest_git,
        _CLONE: lambda: git(work, "clone", "--quiet", "--local", origin, next(places)),
    }


def _mock_calls(work: Path, stub: Path, cleanup: ExitStack) -> Contenders:
    ours = Home.create(work / "mocks").mocks.add("tool").on("status", stdout="ok")
    testpath = cleanup.enter_context(import_module("testpath").MockCommand.fixed_output("peer", "ok"))
    script = 'source "$1"; stub_repeated tool "status : printf ok"; env -0'
    listing = run(["bash", "-c", script, "bash", stub], env=base_environment() | {"BATS_TMPDIR": str(work)}).check()
    env = dict(variable.partition("=")[::2] for variable in listing.stdout.split("\0") if variable)

    def caller(program: Path) -> Callable[[], object]:
        return lambda: subprocess.run([program, "status"], env=env, stdout=subprocess.DEVNULL, check=True)

    return {
        "ours": caller(ours.path),
        "testpath": caller(Path(testpath.command_dir, "peer")),
        "bats-mock": caller(work / "bin/tool"),
    }


def _services(work: Path, cleanup: ExitStack) -> Contenders:
    argv = [sys.executable, "-S", str(write_file(work, "service.py", _SERVICE))]
    xprocess, mirakuru = import_module("xprocess"), import_module("mirakuru")
    quiet = SimpleNamespace(debug=lambda *_: None)
    starter = xprocess.XProcess(SimpleNamespace(), import_module("py").path.local(work), quiet)
    cleanup.callback(starter._force_clean_up)

    def with_xprocess() -> None:
        with free_port() as port:
            recipe = type("Starter", (xprocess.ProcessStarter,), {"pattern": "listening", "args": [*argv, port]})
            starter.ensure(str(port), recipe)
            starter.getinfo(str(port)).terminate()

    def with_mirakuru() -> None:
        with free_port() as port:
            mirakuru.TCPExecutor([*argv, str(port)], host="127.0.0.1", port=port).start().stop()

    return {"ours": lambda: Service([*argv, "{port}"]).stop(), "xprocess": with_xprocess, "mirakuru": with_mirakuru}
