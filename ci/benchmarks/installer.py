"""The installer suite on the bundled pack: what it adds to the installer's own time, and how long it takes in all.

This module is also a pytest plugin, so that the overhead is that of the real checks, fixtures included. It is
processor time, since on a busy machine the wall time of one short set-up says little.
"""

from __future__ import annotations

import json
import os
import resource
import statistics
import sys
import time
from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from ci.benchmarks.measure import Row
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import run
from pytest_olympus.sandbox.project import GitProject

_ROOT = Path(__file__).parents[2]
_TIMES = "OLYMPUS_BENCHMARK_TIMES"
_TARGET = 10


def _processor_time() -> float:
    """That of this thread and of Git. The installer is a keeper's child, and mocks answer it in other threads."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.thread_time() + children.ru_utime + children.ru_stime


def _git_project() -> float:
    """What the `git_project` fixture does, from set-up to teardown."""
    began = _processor_time()
    with disposable_folder("bench") as work:
        GitProject.create(work / "project", env=Home.create(work).env)
    return _processor_time() - began


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    """Records each check's own processor time, beside that of a project made straight after."""
    began = _processor_time()
    outcome = yield
    overhead = _processor_time() - began
    with open(os.environ[_TIMES], "a", encoding="utf-8") as times:
        print(json.dumps([item.name.removeprefix("test_"), overhead, _git_project()]), file=times)
    return outcome


def _suite(work: Path, *options: str) -> float:
    argv = [sys.executable, "-m", "pytest", "--olympus-suite=installer", f"--olympus-evidence={work / 'bundle'}"]
    env = {**os.environ, _TIMES: str(work / "times")}
    began = time.perf_counter()
    run([*argv, *options], cwd=_ROOT, env=env, timeout=1800).check()
    return time.perf_counter() - began


def measure(work: Path) -> Iterator[Row]:
    _suite(work, "-p", __name__)
    names, overheads, projects = zip(*map(json.loads, (work / "times").read_text("utf-8").splitlines()), strict=True)
    project = statistics.median(projects)
    # The target is for each scenario, so the dearest decides. The first also pays for what the others share.
    dearest, name = max(zip(overheads, names, strict=True))
    within = f"{sum(each <= project * _TARGET for each in overheads)} of {len(overheads)} are within the target"
    yield Row(f"own overhead of the median scenario ({within})", statistics.median(overheads), "git_project", project)
    yield Row(f"own overhead of the dearest scenario, {name}", dearest, "git_project", project, at_most=_TARGET)
    serial = _suite(work)
    yield Row("own overhead of all scenarios", sum(overheads), "the whole suite", serial)
    yield Row(f"the whole suite, {len(overheads)} checks, under -n2", _suite(work, "-n2"), "serial", serial)
