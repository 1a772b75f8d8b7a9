"""Makes work folders where a runtime finds nothing by walking upwards, and removes them for certain."""

from __future__ import annotations

import os
import re
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from pytest_olympus.adapters import adapters
from pytest_olympus.errors import HarnessError

_WORK_FOLDER = re.compile(r"olympus-[A-Za-z0-9-]*-[a-z0-9_]{8}")

MOST_KEPT = 20
_KEPT_MARK = ".olympus-kept"
# File times come from a coarser clock than ours.
_STARTED = time.time() - 0.02


def inherited_config(folder: Path) -> Path | None:
    """The first thing in `folder` or above it that a runtime started below it would pick up."""
    for parent in (folder, *folder.parents):
        for name in _inherited():
            if os.path.lexists(found := os.path.join(parent, name)):
                return Path(found)
    return None


def new_folder(label: str) -> Path:
    """A private, empty folder below the temp folder, or below the system's if the user's will not do."""
    # On Windows the temp folder lies in the user's home, beside the runtimes' own folders.
    spare = os.path.join(os.environ["SYSTEMROOT"], "Temp") if os.name == "nt" else "/var/tmp"
    prefix = f"olympus-{re.sub(r'[^A-Za-z0-9]+', '-', label)[:24]}-"
    usual = Path(tempfile.gettempdir()).resolve()
    if not (objection := _objection_to(usual)):
        return Path(tempfile.mkdtemp(prefix=prefix, dir=usual))
    if os.access(spare, os.W_OK) and not _objection_to(Path(spare).resolve()):
        return Path(tempfile.mkdtemp(prefix=prefix, dir=spare)).resolve()
    raise HarnessError(objection)


def without_work_folders(text: str, inside: Path) -> str:
    """`text` with one short path for each work folder that lies beside the one which holds `inside`."""
    for folder in inside.parents:
        if _WORK_FOLDER.fullmatch(folder.name):
            names = [re.escape(name) for name in re.split(r"[/\\]", str(folder.parent).rstrip("/\\"))]
            return re.sub(r"[/\\]+".join([*names, _WORK_FOLDER.pattern]), "/tmp/work", text)
    return text


def _objection_to(parent: Path) -> str | None:
    if found := inherited_config(parent):
        return f"every work folder would inherit {found}; set TMPDIR to a folder with no such parent"
    if os.pathsep in str(parent):
        return f"no mock in {parent} can be put on PATH; set TMPDIR to a folder with no {os.pathsep!r} in its path"
    if os.name != "nt" and not _runs_programs(parent):
        return f"no mock can run in {parent}; set TMPDIR to a folder that is not mounted noexec"
    return None


@cache
def _runs_programs(folder: Path) -> bool:
    """A shell passes over a mock that it may not run, and takes the real command that comes later on PATH."""
    with tempfile.NamedTemporaryFile(prefix="olympus-", dir=folder) as program:
        os.chmod(program.name, 0o700)
        return os.access(program.name, os.X_OK)


def is_work_folder(path: Path) -> bool:
    """Whether it is named as `new_folder` names them, in this run or in any other."""
    return _WORK_FOLDER.fullmatch(path.name) is not None


def work_folders(parent: Path) -> list[Path]:
    return [path for path in parent.glob("olympus-*") if is_work_folder(path)]


def keep_folder(folder: Path) -> None:
    """Leave a `new_folder` for its user to look at, and remove the oldest that earlier runs have left.

    Only marked folders are ever removed, so one that is in use is safe.
    """
    with suppress(OSError):  # the check may have removed its folder, or filled the disk
        (folder / _KEPT_MARK).touch()
    kept = []
    for other in work_folders(folder.parent):
        with suppress(OSError):
            if not other.is_symlink() and other.stat().st_uid == folder.stat().st_uid:
                kept.append(((other / _KEPT_MARK).stat().st_mtime, other))
    for marked_at, other in sorted(kept, reverse=True)[MOST_KEPT:]:
        if marked_at < _STARTED:
            with suppress(HarnessError):  # another worker is at it too
                remove_folder(other)


def remove_folder(folder: Path) -> None:
    """Remove `folder`, read-only parts too, and never through a link. Raises HarnessError if any of it stays."""
    shutil.rmtree(folder, ignore_errors=True)
    if os.path.lexists(folder):
        try:
            _make_removable(str(folder))
            shutil.rmtree(folder)
        except OSError as error:
            raise HarnessError(f"could not remove {folder}: {error}") from None


@contextmanager
def disposable_folder(label: str) -> Iterator[Path]:
    """A `new_folder` that is removed when the block ends."""
    folder = new_folder(label)
    try:
        yield folder
    finally:
        remove_folder(folder)


def is_link(status: os.stat_result) -> bool:
    """Whether `lstat` found a symbolic link or a Windows junction."""
    if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True
    return stat.S_ISLNK(status.st_mode)


def _make_removable(top: str) -> None:
    pending = [top]
    while pending:
        status = os.lstat(path := pending.pop())
        if is_link(status):
            continue
        if stat.S_ISDIR(status.st_mode):
            os.chmod(path, stat.S_IRWXU)
            pending += (os.path.join(path, name) for name in os.listdir(path))
        elif os.name == "nt":  # only there does a file's own mode stand in the way
            os.chmod(path, stat.S_IWRITE)


def write_file(folder: Path, name: str, content: str | bytes) -> Path:
    """Write `folder/name`, making its parents. Text is UTF-8, with its line ends as given."""
    path = folder / name
    if not Path(os.path.normpath(path)).is_relative_to(folder):
        raise ValueError(f"{name} is outside {folder}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def _inherited() -> list[str]:
    """What a runtime or Git would take from the folders above a project."""
    return [*(name for adapter in adapters() for name in adapter.inherited), ".git"]
