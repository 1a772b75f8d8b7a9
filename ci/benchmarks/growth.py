"""Ten times the input may cost twelve times the time and memory, and the pytest process stays under 200 MB."""

from __future__ import annotations

import math
import os
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ci.benchmarks.measure import Row
from ci.benchmarks.packs import python

AGENTS = (2, 200, 2000)
MOST_GROWTH = 12
"""Linear work measures a little over ten, as larger data fits the caches less well."""
_MOST_MB = 200
# getrusage would also count what the benchmark's own process held when it forked.
_MEASURED = """
import re, runpy, sys
try:
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
finally:
    open("../peak", "w").write(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


class Cost(NamedTuple):
    """The median seconds of a command, and the peak megabytes of its own process."""

    seconds: float
    megabytes: float


def cost(folder: Path, *command: str, rounds: int = 3, undo: Callable[[], object] = bool) -> Cost:
    """`command` is a module and its arguments. `undo` is called after each round."""
    seconds = []
    for _ in range(rounds):
        os.sync()  # or the command would wait for the disk to take in what the last one wrote
        began = time.perf_counter()
        python(folder, "-c", _MEASURED, *command)()
        seconds.append(time.perf_counter() - began)
        undo()
    return Cost(statistics.median(seconds), int((folder.parent / "peak").read_text()) / 1024)


def growth(work: str, tenth: str, before: Cost, after: Cost) -> Iterator[Row]:
    yield Row(work, after.seconds, tenth, before.seconds, at_most=MOST_GROWTH)
    bound = min(MOST_GROWTH, math.floor(100 * _MOST_MB / before.megabytes) / 100)
    yield Row(f"{work}, memory", after.megabytes, tenth, before.megabytes, at_most=bound, unit="MB")


def growth_in_agents(work: str, two: Cost, hundreds: Cost, thousands: Cost) -> Iterator[Row]:
    """The costs are those on a pack of each of `AGENTS`."""
    yield Row(f"{work}, 200 agents", hundreds.seconds, "2 agents", two.seconds, at_most=100)
    yield from growth(f"{work}, 2,000 agents", "200 agents", hundreds, thousands)
