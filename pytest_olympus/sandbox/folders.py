"""Makes work folders where a runtime finds nothing by walking upwards, and removes them for certain."""

from __future__ import annotations

import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_olympus.errors import HarnessError

# OpenCode 2.2.5 looks for these in every parent, even past a Git root. Codex and Git go up to the nearest `.git`.
_INHERITED = ("opencode.json", "opencode.jsonc", ".opencode", ".claude/skills", ".agents/skills", ".codex", ".git")


def inherited_config(folder: Path) -> Path | None:
    """The first thing in `folder` or above it that a runtime started below it would pick up."""
    for parent in (folder, *folder.parents):
        for name in _INHERITED:
            if os.path.lexists(found := os.path.join(parent, name)):
                return Path(found)
    return None


def new_folder(label: str) -> Path:
    """A private, empty folder below the temp folder, or below the system's if the user's would inherit config."""
    # On Windows the temp folder lies in the user's home, beside their own .codex and .agents.
    spare = os.path.join(os.environ["SYSTEMROOT"], "Temp") if os.name == "nt" else "/var/tmp"
    prefix = f"olympus-{re.sub(r'[^A-Za-z0-9]+', '-', label)[:24]}-"
    usual = Path(tempfile.gettempdir()).resolve()
    if not (found := inherited_config(usual)):
        return Path(tempfile.mkdtemp(prefix=prefix, dir=usual))
    if os.access(spare, os.W_OK) and not inherited_config(Path(spare).resolve()):
        return Path(tempfile.mkdtemp(prefix=prefix, dir=spare)).resolve()
    raise HarnessError(f"every work folder would inherit {found}; set TMPDIR to a folder with no such parent")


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
