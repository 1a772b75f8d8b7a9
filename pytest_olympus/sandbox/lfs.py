"""Git LFS keeps a small pointer in the commit, and the file's content in a store beside the repository."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from pytest_olympus.sandbox.git import git, having_attribute, query

POINTER_SIZES = range(120, 1024)

_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\n")


def digest_in(data: bytes) -> str | None:
    """The SHA-256 of the content that a pointer stands for, or None if `data` is no pointer."""
    pointer = _POINTER.match(data)
    return pointer[1].decode() if pointer else None


def digest_in_pointer(path: Path) -> str | None:
    try:
        if path.is_symlink() or path.stat().st_size not in POINTER_SIZES or not path.is_file():
            return None
        return digest_in(path.read_bytes())
    except OSError:
        return None


def kept_in_lfs(repository: Path, names: Iterable[str]) -> list[str]:
    return having_attribute(repository, names, "filter", "lfs")


def pointer_to(path: Path) -> bytes:
    """What a commit holds in place of the file."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {path.stat().st_size}\n".encode()


def is_content_of(path: Path, blob: str) -> bool:
    """Whether the Git blob with this id is the pointer to the file."""
    pointer = pointer_to(path)
    algorithm = "sha256" if len(blob) == 64 else "sha1"
    return hashlib.new(algorithm, b"blob %d\0%s" % (len(pointer), pointer)).hexdigest() == blob


def fill_in(checkout: Path, git_folder: Path) -> list[str]:
    """Replace the pointers of a disposable checkout from the store of `git_folder`. Returns those that it lacks."""
    names = git(checkout, "ls-files", "-z", "--", ":(attr:filter=lfs)").split("\0")[:-1]
    if not names:
        return []
    storage = query(git_folder, "--git-dir=.", "--work-tree=.", "config", "--default=lfs", "lfs.storage")
    store = git_folder / storage.strip()
    filled, missing = [], []
    for name in names:
        digest = digest_in_pointer(checkout / name)
        if digest is None:
            continue
        content = store / "objects" / digest[:2] / digest[2:4] / digest
        if content.is_file():
            shutil.copyfile(content, checkout / name)
            filled.append(name)
        else:
            missing.append(name)
    # Without the filter, Git would take the content for an edit of the pointer.
    git(checkout, "update-index", "--assume-unchanged", "-z", "--stdin", stdin=os.fsencode("\0".join(filled)))
    return missing
