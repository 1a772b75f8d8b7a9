"""The same cases on two sides, such as two states of a pack or two models."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from pytest_olympus.live.series import Series
from pytest_olympus.live.statistics import SIGNIFICANT, chance_of_difference, rate_in_words

_MOST_ROUTES = 4


@dataclass(frozen=True)
class Pair:
    """One case. `ours` is the working tree with its own model."""

    name: str
    ours: Series
    other: Series

    def run(self) -> None:
        """Every trial, since stopping early would bend the rates. The sides take turns, and so share a short budget."""
        while self.ours.can_go_on and self.other.can_go_on:
            self.other.advance()
            self.ours.advance()
        # An error on one side may have left it a trial behind.
        for side, opposite in ((self.ours, self.other), (self.other, self.ours)):
            while side.can_go_on and len(side.trials) < len(opposite.trials):
                side.advance()

    @property
    def is_complete(self) -> bool:
        return self.ours.judged == self.other.judged == self.ours.case.trials

    @property
    def is_worse(self) -> bool:
        return self._chance < SIGNIFICANT and _rate(self.ours) < _rate(self.other)

    def lines(self, our_label: str, other_label: str) -> Iterator[str]:
        left, right = [other_label, *_column(self.other)], [our_label, *_column(self.ours)]
        width = max(map(len, left))
        titles = ["", "passed", "tokens", "time", "routes"][: max(len(left), len(right))]
        yield self.name
        for title, first, second in zip_longest(titles, left, right, fillvalue=""):
            yield f"  {title:<8}{first:<{width}}   {second}".rstrip()
        for label, side in ((other_label, self.other), (our_label, self.ours)):
            for reason in [*side.reasons("NOT RUN"), *filter(None, [side.halted])]:
                yield f"  Not judged on {label}: {reason}"
        yield f"  {self._conclusion(our_label)}"

    @property
    def _chance(self) -> float:
        return chance_of_difference(
            (self.ours.count("PASS"), self.ours.judged), (self.other.count("PASS"), self.other.judged)
        )

    def _conclusion(self, our_label: str) -> str:
        if self.ours.has_same_trials_as(self.other):
            return "Nothing that this case rests on differs, so both sides show the same trials."
        if self._chance >= SIGNIFICANT:
            return f"The trials are too few to tell the pass rates apart (p = {self._chance:.2f})."
        return f"It passes {'less' if self.is_worse else 'more'} often on {our_label} (p = {self._chance:.2g})."


def _rate(side: Series) -> float:
    return side.count("PASS") / side.judged


def _column(side: Series) -> list[str]:
    trials = [each.trial for each in side.trials]
    cells = [rate_in_words(side.count("PASS"), side.judged)]
    if trials:
        cells.append(f"{sum(trial.total_tokens for trial in trials) // len(trials):,} a trial")
        cells.append(f"{sum(trial.seconds for trial in trials) / len(trials):.1f} s a trial")
    routes = Counter(" > ".join(trial.family.route) for trial in trials)
    cells += [f"{count} x {route}" for route, count in routes.most_common(_MOST_ROUTES)]
    if len(routes) > _MOST_ROUTES:
        cells.append(f"and {len(routes) - _MOST_ROUTES} more")
    return cells
