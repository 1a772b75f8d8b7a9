"""Tells without reading whether a path was written to."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pytest_olympus.sandbox.folders import is_link

Kind = Literal["file", "folder", "link", "special"]


class Stamp(NamedTuple):
    """A folder has only its kind and mode, since its entries have their own times."""

    kind: Kind
    mode: int
    size: int = 0
    inode: int = 0
    mtime: int = 0
    ctime: int = 0


def stamp_of(path: str | Path) -> Stamp:
    status = os.lstat(path)
    mode = status.st_mode
    kind: Kind = "file"
    if not stat.S_ISREG(mode):
        if not is_link(status):
            return Stamp("folder" if stat.S_ISDIR(mode) else "special", mode)
        kind = "link"
    return Stamp(kind, mode, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)


def stamps(folder: Path, exclude: Collection[str] = ()) -> dict[str, Stamp]:
    """Each path below `folder`, parents first. No link is followed."""
    found = {}
    pending = [""]
    while pending:
        prefix = pending.pop()
        with suppress(FileNotFoundError, PermissionError), os.scandir(f"{folder}/{prefix}") as listing:
            for entry in listing:
                if (name := prefix + entry.name) not in exclude:
                    # On Windows the listing's own times can lag behind the file's.
                    found[name] = stamp = stamp_of(entry.path)
                    if stamp.kind == "folder":
                        pending.append(f"{name}/")
    return found
