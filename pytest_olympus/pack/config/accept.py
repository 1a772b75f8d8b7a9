"""The `accept` key: findings that the pack lives with."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate

from pytest_olympus.findings import Finding
from pytest_olympus.formats.globs import matcher, plain_path
from pytest_olympus.pack.config.section import Section, Text


class Accept(Section):
    """Without `file`, the code is accepted in every file."""

    code: Text
    reason: Text
    file: Text | None = None


class Acceptance:
    """The entries, indexed by code and plain path: a baseline may have one for each file of a large pack."""

    def __init__(self, entries: Iterable[Accept]) -> None:
        self._by_path: dict[tuple[str, str], list[int]] = {}
        self._by_glob: dict[str, list[tuple[int, str]]] = {}
        for position, entry in enumerate(entries):
            if (path := plain_path(entry.file or "")) is None:
                self._by_glob.setdefault(entry.code, []).append((position, entry.file or ""))
            else:
                self._by_path.setdefault((entry.code, path), []).append(position)

    def __contains__(self, finding: Finding) -> bool:
        return bool(self.matching(finding))

    def matching(self, finding: Finding) -> list[int]:
        """The positions of the entries that match."""
        file = finding.file or ""
        found = []
        # The file itself, each folder above it, and "" for the top.
        for path in {"", *accumulate(file.split("/"), "{}/{}".format)}:
            found += self._by_path.get((finding.code, path), [])
        for position, glob in self._by_glob.get(finding.code, ()):
            if matcher(glob)(file):
                found.append(position)
        return found
