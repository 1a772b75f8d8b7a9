"""Spares the checks a fresh install that is known to leave the same bytes wherever and whenever it runs."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from pytest_olympus.installers.step import Step
from pytest_olympus.sandbox.snapshot import Entry, Snapshot

# Each project has a first commit of its own.
_HISTORY = ("project/.git/objects/", "project/.git/refs/")


@dataclass
class FreshInstall:
    """`first` is the trial install. It `is_repeatable` once another, in other folders, has made the very same changes.

    An install that writes a path or a time into a file, makes a link, or touches Git, never is.
    """

    first: Step
    is_repeatable: bool = False

    def compare(self, step: Step) -> None:
        """`step` is another install, which left nothing where snapshots do not look."""
        is_plain = all(_can_be_made(change.path, change.after) for change in step.changes)
        is_quiet = not (step.refused_calls or step.result.refused_writes)
        if is_plain and is_quiet and self.starts_alike(step.before) and step.changes == self.first.changes:
            self.is_repeatable = True

    def repeat_in(self, folder: Path) -> None:
        for change in self.first.changes:
            path, entry = folder / change.path, change.after
            assert entry and entry.stamp
            if entry.content is None:
                path.mkdir(exist_ok=True)
            else:
                path.write_bytes(entry.content)
                os.utime(path, ns=(entry.stamp.mtime, entry.stamp.mtime))
            path.chmod(entry.mode)

    def starts_alike(self, state: Snapshot) -> bool:
        return all(change.path.startswith(_HISTORY) for change in self.first.before.changes(state))


def _can_be_made(place: str, entry: Entry | None) -> bool:
    """A snapshot keeps the content of small files only."""
    if entry is None or place.startswith("project/.git/"):
        return False
    if entry.kind == "folder":
        return entry.mode & 0o700 == 0o700
    return entry.kind == "file" and entry.content is not None
