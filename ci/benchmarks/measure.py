"""Times contenders against each other within one run, since only ratios carry over between machines."""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """`ours` against `reference`, both in `unit`. The target is a bound on cost, or a wanted speed-up, or neither."""

    work: str
    ours: float
    against: str
    reference: float
    at_most: float | None = None
    """Ours may cost this many times the reference."""
    times_faster: float | None = None
    unit: str = "s"

    @property
    def met(self) -> bool:
        if self.times_faster:
            return self.reference >= self.ours * self.times_faster
        return self.at_most is None or self.ours <= self.reference * self.at_most

    def __str__(self) -> str:
        if self.times_faster:
            ratio, target = f"{self.reference / self.ours:.2f}x faster", f"{self.times_faster:g}x faster"
        else:
            ratio, target = f"{self.ours / self.reference:.2f}x", f"at most {self.at_most:g}x" if self.at_most else ""
        cells = (self.work, self._shown(self.ours), f"{self.against}: {self._shown(self.reference)}", ratio, target)
        return f"| {' | '.join(cells)}{'' if self.met else ', **missed**'} |"

    def _shown(self, value: float) -> str:
        if self.unit != "s" or value >= 100:
            return f"{value:,.0f} {self.unit}"
        return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def medians(contenders: Mapping[str, Callable[[], object]], rounds: int = 9) -> dict[str, float]:
    """The median seconds of each, over shuffled rounds after one warm-up.

    A contender that returns a float has timed itself, so as to leave its preparation out.
    """
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    order = random.Random(0)
    for _ in range(rounds + 1):
        for name in order.sample(list(contenders), len(contenders)):
            began = time.perf_counter()
            returned = contenders[name]()
            samples[name].append(returned if isinstance(returned, float) else time.perf_counter() - began)
    return {name: statistics.median(times[1:]) for name, times in samples.items()}
