"""The trials of one case, and what they add up to."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.live.cases import NamedCase
from pytest_olympus.live.inputs import pack_digest
from pytest_olympus.live.judging import Judgement, TrialJudge
from pytest_olympus.live.record import Trial, TrialStore
from pytest_olympus.live.statistics import rate_in_words
from pytest_olympus.live.trial import TrialRunner
from pytest_olympus.runtimes.provider import ReplyLost

MOST_REPEATS = 2
"""How many of a case's trials are begun again after an error."""


@dataclass(frozen=True)
class JudgedTrial:
    trial: Trial
    judgement: Judgement
    is_reused: bool


class Series:
    """`halted` says why no further trial can run. Kept trials are in `store_folder`."""

    def __init__(self, named: NamedCase, runner: TrialRunner, judge: TrialJudge, store_folder: Path) -> None:
        self.case, self.runtime = named.case, named.runtime_in(runner.pack)
        self.trials: list[JudgedTrial] = []
        self.errors: list[str] = []
        self.halted: str | None = None
        self._runner, self._judge = runner, judge
        digest = pack_digest(runner.pack, self.runtime, runner.scratch)
        self._store = TrialStore(store_folder, named, self.runtime, digest, runner.settings)

    def count(self, status: str) -> int:
        return sum(each.judgement.status == status for each in self.trials)

    @property
    def judged(self) -> int:
        return self.count("PASS") + self.count("FAIL")

    @property
    def has_passed(self) -> bool:
        return self.count("PASS") >= self.case.needed

    @property
    def has_failed(self) -> bool:
        """A trial that was not judged might have passed, so it never counts against the pack."""
        return self.count("FAIL") > self.case.trials - self.case.needed

    @property
    def can_go_on(self) -> bool:
        return not self.halted and len(self.trials) < self.case.trials

    def kept(self) -> int:
        """How many trials need not be paid for."""
        return sum(self._reusable(number) is not None for number in range(1, self.case.trials + 1))

    def has_same_trials_as(self, other: Series) -> bool:
        return self._store.folder == other._store.folder

    def run_until_settled(self) -> None:
        while self.can_go_on and not (self.has_passed or self.has_failed):
            self.advance()

    def advance(self) -> None:
        """Add the next trial, or the reason why there is none."""
        number = len(self.trials) + 1
        if kept := self._reusable(number):
            self.trials.append(kept)
            return
        try:
            self._store.prepare()
            trial = self._runner.run(self.case, self.runtime, lambda so_far: self._judge(so_far).status != "NOT RUN")
        except ReplyLost as error:
            self.errors.append(str(error))
            if len(self.errors) > MOST_REPEATS:
                self.halted = f"{len(self.errors)} trials ended in an error; the last: {error}"
        except NotRun as reason:
            self.halted = str(reason)
        else:
            self._store.put(number, trial)
            self.trials.append(JudgedTrial(trial, self._judge(trial), is_reused=False))

    def _reusable(self, number: int) -> JudgedTrial | None:
        kept = self._store.get(number)
        if kept is None:
            return None
        judgement = self._judge(kept)
        # It was stopped for other expectations than today's, or the provider may only have been slow.
        if kept.ending in ("settled", "timeout") and judgement.status == "NOT RUN":
            return None
        return JudgedTrial(kept, judgement, is_reused=True)

    def reasons(self, status: str) -> list[str]:
        """Why trials had this status, each with their number, the most frequent first."""
        chosen = [each.judgement for each in self.trials if each.judgement.status == status]
        counted = Counter(reason for judgement in chosen for reason in dict.fromkeys(judgement.reasons))
        return [f"In {count} of {len(self.trials)} trials: {reason}" for reason, count in counted.most_common()]

    def summary(self) -> str:
        parts = [
            f"{rate_in_words(self.count('PASS'), self.judged)}, with {self.case.needed} of {self.case.trials} needed"
        ]
        if unjudged := self.count("NOT RUN"):
            parts.append(f"{unjudged} more not judged")
        if self.errors:
            parts.append(f"{len(self.errors)} lost to errors")
        if self.trials:
            tokens = sum(each.trial.total_tokens for each in self.trials)
            seconds = sum(each.trial.seconds for each in self.trials)
            models = sorted({model for each in self.trials for model in each.trial.models})
            parts.append(f"{tokens:,} tokens in {seconds:.0f} s on {', '.join(models)} at {self.trials[0].trial.host}")
        if reused := sum(each.is_reused for each in self.trials):
            parts.append(f"{reused} reused")
        return "; ".join(parts)
