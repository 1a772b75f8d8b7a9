"""RUNTIME on large packs. Each agent is really run, so this takes most of an hour."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ci.benchmarks.growth import AGENTS, cost, growth_in_agents
from ci.benchmarks.measure import Row
from ci.benchmarks.packs import generate_pack, generate_roles


def measure(work: Path) -> Iterator[Row]:
    for kind, generate in (("Codex", generate_roles), ("OpenCode", generate_pack)):
        packs = (generate(work / f"{generate.__name__}-{size}", size) for size in AGENTS)
        costs = (cost(pack, "pytest", "--olympus-profile=RUNTIME", rounds=1) for pack in packs)
        yield from growth_in_agents(f"RUNTIME, {kind}", *costs)
