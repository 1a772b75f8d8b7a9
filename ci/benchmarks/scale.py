"""Ten times the input may cost ten times the time and memory, and the pytest process stays under 200 MB."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from pathlib import Path

from ci.benchmarks.measure import Row
from ci.benchmarks.packs import commit, generate_pack, python
from pytest_olympus.sandbox.folders import write_file

_MOST_MB = 200
# getrusage would also count what the benchmark's own process held when it forked.
_MEASURED = """
import re, runpy, sys
try:
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
finally:
    open("../peak", "w").write(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
_COMMANDS = {
    "FAST": ("pytest", "--olympus-profile=FAST"),
    "FULL": ("pytest", "--olympus-profile=FULL"),
    "FULL with reuse": ("pytest", "--olympus-profile=FULL", "--olympus-reuse"),
    "doctor": ("pytest_olympus.cli", "doctor"),
    "explain": ("pytest_olympus.cli", "explain", "agent1", "edit", "area1/x"),
    "diff": ("pytest_olympus.cli", "diff", "HEAD"),
}
_FLOOD = "import sys\nfor _ in range({megabytes}): sys.stdout.buffer.write((b'x' * 99 + b'\\n') * 10_000)"


def cost(folder: Path, *command: str, rounds: int = 3) -> tuple[float, float]:
    """The median seconds of a command, and the peak megabytes of its own process."""
    seconds = []
    for _ in range(rounds):
        began = time.perf_counter()
        python(folder, "-c", _MEASURED, *command)()
        seconds.append(time.perf_counter() - began)
    return sorted(seconds)[rounds // 2], int((folder.parent / "peak").read_text()) / 1024


def growth(work: str, small: str, before: tuple[float, float], after: tuple[float, float]) -> Iterator[Row]:
    yield Row(work, after[0], small, before[0], at_most=10)
    yield Row(f"{work}, memory", after[1], small, before[1], at_most=min(10, round(_MOST_MB / before[1], 1)), unit="MB")


def measure(work: Path) -> Iterator[Row]:
    packs = [generate_pack(work / f"agents-{count}", count) for count in (2, 200, 2000)]
    for name, command in _COMMANDS.items():
        two, hundreds, thousands = (cost(pack, *command) for pack in packs)
        yield Row(f"{name}, 200 agents", hundreds[0], "2 agents", two[0], at_most=100)
        yield from growth(f"{name}, 2,000 agents", "200 agents", hundreds, thousands)

    # Each agent is really run, so RUNTIME is timed on smaller packs.
    runtime = ("pytest", "--olympus-profile=RUNTIME")
    tens, hundreds = (cost(pack, *runtime, rounds=1) for pack in (generate_pack(work / "agents-20", 20), packs[1]))
    yield from growth("RUNTIME, 200 agents", "20 agents", tens, hundreds)

    small, large = (cost(_repository(work / f"files-{count}", count), *_COMMANDS["FAST"]) for count in (5000, 50_000))
    yield from growth("FAST, 50,000 files and as many ignored", "5,000 of each", small, large)

    floods = []
    for megabytes in (100, 1000):
        check = {"name": "flood", "run": ["{python}", "-c", _FLOOD.format(megabytes=megabytes)]}
        write_file(packs[0], "olympus.yaml", json.dumps({"checks": [check]}))
        floods.append(cost(packs[0], *_COMMANDS["FAST"]))
    yield from growth("FAST, a check that prints 1 GB", "100 MB", *floods)


def _repository(folder: Path, files: int) -> Path:
    generate_pack(folder, 2)
    write_file(folder, ".gitignore", "node_modules/\n")
    for number in range(files):
        for top in ("src", "node_modules"):
            write_file(folder, f"{top}/{number // 100}/{number}.js", f"// file {number}\n" * 60)
    return commit(folder)
