"""The `accept` key: findings that the pack lives with."""

from __future__ import annotations

from collections.abc import Iterable

from pytest_olympus.findings import Finding
from pytest_olympus.globs import matcher
from pytest_olympus.pack.config.section import Section, Text


class Accept(Section):
    """Without `file`, the code is accepted in every file."""

    code: Text
    reason: Text
    file: Text | None = None

    def matches(self, finding: Finding) -> bool:
        return finding.code == self.code and (self.file is None or matcher(self.file)(finding.file or ""))


def entry_for(finding: Finding, entries: Iterable[Accept]) -> Accept | None:
    return next((entry for entry in entries if entry.matches(finding)), None)
