"""The outcome of holding one of our readers against its runtime, and the command that prints it."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from pytest_olympus.sandbox.folders import new_folder, remove_folder


@dataclass
class Comparison:
    """`counts` shows that the inputs were of every kind, since two readers that drop everything also agree."""

    counts: Counter[str] = field(default_factory=Counter)
    disagreements: list[str] = field(default_factory=list)


def main(description: str | None, compare: Callable[..., Comparison], **sizes: int) -> int:
    """Each of `sizes` is an argument of `compare`, and an option with that default."""
    parser = argparse.ArgumentParser(description=description)
    for name, default in {"seed": 1, **sizes}.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, default=default)
    options = vars(parser.parse_args())
    work = new_folder("agreement")
    comparison = compare(work, **options)
    counts = [*sorted(comparison.counts.items()), ("disagreements", len(comparison.disagreements))]
    print(*comparison.disagreements, *(f"{count:>6} {what}" for what, count in counts), sep="\n")
    if comparison.disagreements:
        print(f"The files are in {work}")
        return 1
    remove_folder(work)
    return 0
