"""Prints each topic's table, and exits 1 if a target was missed."""

from __future__ import annotations

import sys
from importlib import import_module

from pytest_olympus.sandbox.folders import disposable_folder

USUAL = ("profiles", "sandbox", "installer", "runtimes", "batches", "codex", "narrowed", "traces", "scale", "fixtures")
TOPICS = (*USUAL, "rosters")


def main(topics: list[str]) -> int | str:
    if not set(topics) <= set(TOPICS):
        return f"The topics are {', '.join(TOPICS)}."
    missed = False
    for topic in topics or USUAL:
        print(f"\n### {topic}\n\n| Work | Ours | Against | Ratio | Target |\n|---|---|---|---|---|", flush=True)
        with disposable_folder(f"bench-{topic}") as work:
            for row in import_module(f"ci.benchmarks.{topic}").measure(work):
                print(row, flush=True)
                missed |= not row.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
