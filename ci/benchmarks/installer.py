"""The installer suite on the bundled pack: what it adds to the installer's own time, and how long it takes in all.

This module is also a pytest plugin, so that the overhead is that of the real checks, fixtures included. It is
processor time.
"""

from __future__ import annotations

import os
import resource
import sys
import time
from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from ci.benchmarks.measure import Row
from pytest_olympus.sandbox.processes.process import run

_ROOT = Path(__file__).parents[2]
_TIMES = "OLYMPUS_BENCHMARK_TIMES"


def _processor_time() -> float:
    """That of this thread and of Git. The installer is a keeper's child, and mocks answer it in other threads."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.thread_time() + children.ru_utime + children.ru_stime


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol() -> Generator[None, object, object]:
    """Records each check's own processor time."""
    began = _processor_time()
    outcome = yield
    overhead = _processor_time() - began
    with open(os.environ[_TIMES], "a", encoding="utf-8") as times:
        print(overhead, file=times)
    return outcome


def _suite(work: Path, *options: str) -> float:
    argv = [sys.executable, "-m", "pytest", "--olympus-suite=installer", f"--olympus-evidence={work / 'bundle'}"]
    env = {**os.environ, _TIMES: str(work / "times")}
    began = time.perf_counter()
    run([*argv, *options], cwd=_ROOT, env=env, timeout=1800).check()
    return time.perf_counter() - began


def measure(work: Path) -> Iterator[Row]:
    serial = _suite(work, "-n0", "-p", __name__)
    overheads = [float(line) for line in (work / "times").read_text("utf-8").splitlines()]
    yield Row(f"our own work in {len(overheads)} checks", sum(overheads), "the whole suite", serial, at_most=0.1)
    yield Row("the whole suite, with default options", _suite(work), "-n0", serial)
