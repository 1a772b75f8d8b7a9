"""What a few trials can and cannot show."""

from __future__ import annotations

from math import comb, sqrt

_Z_95 = 1.959964
SIGNIFICANT = 0.05


def wilson(passed: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a pass rate."""
    square = _Z_95**2
    centre = (passed + square / 2) / (trials + square)
    margin = _Z_95 * sqrt(passed * (trials - passed) / trials + square / 4) / (trials + square)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def rate_in_words(passed: int, trials: int) -> str:
    if not trials:
        return "no trial judged"
    low, high = wilson(passed, trials)
    return f"{passed} of {trials} (95% interval {low:.0%} to {high:.0%})"


def chance_of_difference(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Fisher's exact test, two-sided. Each side is (passed, trials)."""
    passed = first[0] + second[0]

    def ways(on_first: int) -> int:
        return comb(first[1], on_first) * comb(second[1], passed - on_first)

    every = [ways(on_first) for on_first in range(passed + 1)]
    return sum(count for count in every if count <= ways(first[0])) / sum(every)
