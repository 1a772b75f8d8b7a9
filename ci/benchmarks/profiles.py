"""What the plugin costs a run that does not use it, and what the profiles cost on the Olympus pack."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ci.benchmarks.measure import Row, medians
from ci.benchmarks.packs import bare_pytest, copy_olympus, python

_BARE = "one test, plugin disabled"


def measure(work: Path) -> Iterator[Row]:
    bare = bare_pytest(work, "-pno:olympus")
    times = medians({"bare": bare, "ours": bare_pytest(work)}, rounds=61)
    yield Row("an unrelated pytest run", times["ours"], _BARE, times["bare"], at_most=1.05)

    pack, edited = copy_olympus(work / "olympus"), copy_olympus(work / "edited")
    with (edited / "fixtures/olympus/README.md").open("a") as readme:
        readme.write("\nOne more sentence.\n")
    reuse = python(pack, "-m", "pytest", "--olympus-profile=FULL", "--olympus-reuse")
    reuse()
    contenders = {
        "FAST on the Olympus pack": (python(copy_olympus(work / "fast"), "-m", "pytest", "--olympus-profile=FAST"), 4),
        "FULL with reuse, nothing changed": (reuse, 3),
        "changed run, documents only": (
            python(edited, "-m", "pytest", "--olympus-profile=FULL", "--olympus-changed"),
            3,
        ),
    }
    times = medians({"bare": bare} | {name: run for name, (run, _) in contenders.items()}, rounds=21)
    for name, (_, target) in contenders.items():
        yield Row(name, times[name], _BARE, times["bare"], at_most=target)
