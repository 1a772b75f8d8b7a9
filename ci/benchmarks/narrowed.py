"""What a changed run and a run with reuse cost after one edit, against the whole run, in a pack of 60 agents."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from pathlib import Path

from ci.benchmarks.measure import Row
from ci.benchmarks.packs import commit, generate_pack, python
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.git import git

_EDITED = {"agent": ".opencode/agents/agent7.md", "command": ".opencode/commands/ship.md"}


def _run(pack: Path, *options: str) -> tuple[float, int]:
    """The seconds of a RUNTIME run, and how many checks it really ran."""
    began = time.perf_counter()
    python(pack, "-m", "pytest", "--olympus-profile=RUNTIME", *options)()
    seconds = time.perf_counter() - began
    report = json.loads(max(pack.glob(".olympus/*/report.json")).read_bytes())
    return seconds, sum(not check["reused"] for check in report["checks"])


def measure(work: Path) -> Iterator[Row]:
    pack = generate_pack(work / "pack", 60)
    write_file(pack, _EDITED["command"], "---\ndescription: Ships\n---\nShip it.\n")
    whole_seconds, whole_checks = _run(commit(pack))
    for part, name in _EDITED.items():
        for option in ("--olympus-changed", "--olympus-reuse"):
            with (pack / name).open("a") as file:
                file.write(f"One more sentence for {option}.\n")
            seconds, checks = _run(pack, option)
            what = f"one edited {part}, `{option}`"
            yield Row(what, checks, "the whole run", whole_checks, at_most=0.1, unit="checks")
            yield Row(what, seconds, "the whole run", whole_seconds, at_most=0.2)
        git(pack, "checkout", "--", name)
