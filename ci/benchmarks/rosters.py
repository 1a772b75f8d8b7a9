"""RUNTIME on large packs. Each agent is really run, so this takes most of an hour."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ci.benchmarks.growth import cost, growth
from ci.benchmarks.measure import Row
from ci.benchmarks.packs import generate_pack, generate_roles


def measure(work: Path) -> Iterator[Row]:
    for kind, generate in (("Codex roles", generate_roles), ("OpenCode agents", generate_pack)):
        packs = (generate(work / f"{generate.__name__}-{size}", size) for size in (2, 200, 2000))
        two, hundreds, thousands = (cost(pack, "pytest", "--olympus-profile=RUNTIME", rounds=1) for pack in packs)
        yield Row(f"RUNTIME, 200 {kind}", hundreds.seconds, "2 of them", two.seconds, at_most=100)
        yield from growth(f"RUNTIME, 2,000 {kind}", "200 of them", hundreds, thousands)
