"""All the differences in effect between two revisions of a pack."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Protocol

from pytest_olympus.adapters import adapters
from pytest_olympus.pack import codes
from pytest_olympus.pack.diff.change import WEIGHTS, Change, paired
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.model import Pack

_CODE = re.compile(r".*\.(?:[cm]?[jt]sx?|py|rb|sh|bash|zsh|ps1|cmd|bat|rules)|(?:.*/)?(?:package\.json|[^./]+)")


class Differ(Protocol):
    def changes(self, before: Pack, after: Pack) -> Iterator[Change]:
        """The differences in what one runtime does. Either pack may have nothing for it."""

    def own_text(self, pack: Pack) -> dict[str, dict[str, int]]:
        """By agent and by part, the characters that the pack's files put into a first request."""


def compare(before: Pack, after: Pack) -> list[Change]:
    """The changes, with widened authority first. Both packs' files must still be on disk."""
    changes: list[Change] = []
    for adapter in adapters():
        changes += adapter.diff.changes(before, after)
    changes += _skill_changes(before, after)
    changes += _file_changes(before, after)
    for finding in after.findings:
        if finding.code in (codes.FILE_REFUSED.name, codes.LINK_DANGLING.name) and not finding.warning:
            changes.append(Change("widened", "file", finding.file or "", f"cannot be compared: {finding.message}"))
    return sorted(changes, key=lambda change: WEIGHTS.index(change.weight))


def _skill_changes(before: Pack, after: Pack) -> Iterator[Change]:
    for name, old, new in paired(before.skills, after.skills):
        if not old or not new:
            yield Change("changed", "skill", name, "new" if new else "removed, or no longer loads")
        elif old.offered != new.offered:
            yield Change("changed", "skill", name, f"{'now' if new.offered else 'no longer'} offered to the model")


def _file_changes(before: Pack, after: Pack) -> Iterator[Change]:
    """Scripts, instructions and the like, whose effect cannot be read off."""
    for dest, old, new in paired(_opaque_files(before), _opaque_files(after)):
        if old and new and _lines(old) == _lines(new):
            continue
        text = "removed"
        if new:
            text = "differs" if old else "new"
        if _CODE.fullmatch(dest):
            yield Change("widened", "code", dest, text)
        else:
            yield Change("changed", "file", dest, text)


def _opaque_files(pack: Pack) -> dict[str, PackFile]:
    explained = re.compile("|".join(adapter.layout.compared_by_effect for adapter in adapters()))
    files = {}
    for file in pack.files:
        if not explained.fullmatch(file.dest):
            files[f"~/{file.dest}" if file.scope == "home" else file.dest] = file
    return files


def _lines(file: PackFile) -> list[bytes]:
    """Git may check the two revisions out with different line ends."""
    return file.path.read_bytes().splitlines()
