"""Where bundles go: the folder that the user names, or a new one under `.olympus/`."""

from __future__ import annotations

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pytest_olympus.errors import InputError
from pytest_olympus.evidence import bundle

KEPT_BUNDLES = 20

_RUN_NAME = re.compile(r"\d{8}T\d{6}\.\d{6}Z-\d+")
# An unfinished bundle may belong to a run that is still going.
_ABANDONED_S = 24 * 3600


class Store:
    """The default folder. It ignores itself, so that a run leaves the checkout clean."""

    def __init__(self, cwd: Path) -> None:
        self.folder = cwd / ".olympus"

    def new_folder(self) -> Path:
        seconds, nanoseconds = divmod(time.time_ns(), 10**9)
        name = f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime(seconds))}.{nanoseconds // 1000:06}Z-{os.getpid()}"
        with _writable(self.folder):
            (self.folder / name).mkdir(parents=True)
            if not (self.folder / ".gitignore").exists():
                (self.folder / ".gitignore").write_text("*\n")
        return self.folder / name

    def bundles(self) -> list[Path]:
        """Newest first."""
        return sorted((path for path in self.folder.glob("*Z-*") if _RUN_NAME.fullmatch(path.name)), reverse=True)

    def prune(self) -> None:
        for folder in self.bundles()[KEPT_BUNDLES:]:
            try:
                if (folder / bundle.CHECKSUMS).exists() or time.time() - folder.stat().st_mtime > _ABANDONED_S:
                    shutil.rmtree(folder)
            except OSError:  # another run is pruning it too
                continue


def bundles_beside(folder: Path) -> list[Path]:
    """`folder` and the newest bundles next to it. In a shared folder such as /tmp, only this user's count."""
    found, user = [], os.getuid() if hasattr(os, "getuid") else 0
    with suppress(OSError):
        for other in folder.parent.iterdir():
            with suppress(OSError):
                status = (other / bundle.CHECKSUMS).stat()
                if other != folder and status.st_uid == other.lstat().st_uid == user:
                    found.append((status.st_mtime_ns, other))
    return [folder, *(other for _, other in sorted(found, reverse=True)[:KEPT_BUNDLES])]


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Hold a folder that the user named, so that two runs never write into it at once."""
    from filelock import FileLock, Timeout

    bundle.refuse_unless_replaceable(folder)
    lock = FileLock(folder / bundle.LOCK, blocking=False)
    with _writable(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError("another run is writing its evidence here; give each run its own folder", folder) from None
    try:
        yield
    finally:
        # It is no part of the bundle. Windows cannot delete a file that is open; there, releasing deletes it.
        with suppress(OSError):
            (folder / bundle.LOCK).unlink()
        lock.release()


@contextmanager
def _writable(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot be written ({error.strerror}); name another with --olympus-evidence", folder
        ) from None
