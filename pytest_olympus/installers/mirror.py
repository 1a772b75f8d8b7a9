"""A folder that can be put back as it should be, at the cost of only what has changed in it."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pytest_olympus.sandbox.folders import remove_folder
from pytest_olympus.sandbox.stamps import Kind, Stamp, stamp_of, stamps


class Original(NamedTuple):
    """What belongs at one path. `value` is the file to copy, or the link's target."""

    kind: Kind
    value: str = ""


Plan = dict[str, Original]


def plan_of(folder: Path, exclude: Collection[str] = ()) -> Plan:
    """The plan of an exact copy, less pipes and sockets."""
    return {
        name: Original(stamp.kind, os.readlink(f"{folder}/{name}") if stamp.kind == "link" else f"{folder}/{name}")
        for name, stamp in stamps(folder, exclude).items()
        if stamp.kind != "special"
    }


def remove(path: Path) -> None:
    """Remove whatever is at `path`, and nothing that a link there leads to."""
    if not os.path.lexists(path):
        return
    kind = stamp_of(path).kind
    if kind == "folder":
        remove_folder(path)
        return
    if kind == "file" and os.name == "nt":
        path.chmod(stat.S_IWRITE)
    path.unlink()


class Mirror:
    """Keeps `folder` equal to `plan`, which lists parents first. What is in the folder now counts as in order."""

    def __init__(self, folder: Path, plan: Plan, exclude: Collection[str] = ()) -> None:
        self.folder, self.plan, self._exclude = folder, plan, exclude
        self._stamps = stamps(folder, exclude)

    @classmethod
    def create(cls, folder: Path, plan: Plan) -> Mirror:
        """Fill an absent or empty folder."""
        mirror = cls(folder, plan)
        mirror.restore()
        return mirror

    def changed(self) -> list[str]:
        """The paths that were added, removed or written to since the folder was last in order."""
        now = stamps(self.folder, self._exclude)
        return sorted(name for name in self._stamps | now if self._stamps.get(name) != now.get(name))

    def restore(self) -> None:
        stale = set(self.changed())
        for name in sorted(stale):
            # Below a folder that has become a link, the path would lead to somebody else's file.
            if not _has_parent_in(name, stale):
                remove(self.folder / name)
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, original in self.plan.items():
            if name in stale or name.rpartition("/")[0] in stale or name not in self._stamps:
                stale.add(name)
                self._stamps[name] = _make(f"{self.folder}/{name}", original)

    @contextmanager
    def moved_to(self, place: Path) -> Iterator[None]:
        usual = self.folder
        self.folder = usual.rename(place)
        try:
            yield
        finally:
            self.folder = place.rename(usual)


def _has_parent_in(name: str, names: Collection[str]) -> bool:
    while name := name.rpartition("/")[0]:
        if name in names:
            return True
    return False


def _make(path: str, original: Original) -> Stamp:
    if original.kind == "folder":
        os.mkdir(path)
    elif original.kind == "link":
        os.symlink(original.value, path)
    else:
        shutil.copy2(original.value, path)
    return stamp_of(path)
