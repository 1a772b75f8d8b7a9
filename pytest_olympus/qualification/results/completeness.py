"""Holds the files that a run judges against those of the commit that its record names."""

from __future__ import annotations

from pytest_olympus.errors import NotRun
from pytest_olympus.evidence import gaps
from pytest_olympus.evidence.record import Check
from pytest_olympus.evidence.source import Survey
from pytest_olympus.qualification.subject import Subject


class Completeness:
    def __init__(self, subject: Subject, survey: Survey) -> None:
        self._setup = subject.setup
        found = gaps.gaps_in(survey)
        self._in_pack = gaps.gaps_of_pack(found, subject.saved_pack, builds=subject.builds)
        self._in_source = [gap for gap in found if gap.path.is_relative_to(self._setup.source)]
        self.is_sparse = any(gap.kind == "sparse" for gap in self._in_source)
        self.ignored = [self._setup.relative(survey.top / name) for name in sorted(survey.ignored)]

    def refusal(self) -> list[Check]:
        """The run's one check if a part of the pack is missing. Any other result could be false, either way."""
        try:
            gaps.require_none(self._in_pack, self._setup)
        except NotRun as reason:
            return [Check(gaps.CHECK_ID, "run", "NOT RUN", str(reason))]
        return []

    def limits(self) -> list[str]:
        lines = []
        if not self._in_pack:
            lines += [f"Not judged. {line}" for line in gaps.describe(self._in_source, self._setup)]
        if self.ignored:
            lines.append(f"Git ignores {gaps.some_of(self.ignored)}, so the commit lacks a part of what was judged.")
        return lines
