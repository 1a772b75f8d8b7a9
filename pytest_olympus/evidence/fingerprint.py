"""The identity of a source by content: commit, staged and unstaged changes, untracked files and submodules.

Outside Git it covers the folder, less node_modules, virtual environments and caches.
"""

from __future__ import annotations

import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from pytest_olympus.evidence.source import Stamp, Survey
from pytest_olympus.sandbox import lfs
from pytest_olympus.sandbox.git import SUBMODULE, query

# A file written twice within one tick of the file system's clock keeps its stamp.
_SETTLED_NS = 2_000_000_000
_Memo = dict[bytes, tuple[Stamp, str]]


def digest_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def content_of(path: str | Path, algorithm: str = "sha256") -> str:
    """The file's mode and its id as a Git blob. For a link to a file, that file's content follows."""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            text = os.fsencode(os.readlink(path))
            target = content_of(os.path.realpath(path), algorithm) if os.path.isfile(path) else ""
            digest = hashlib.new(algorithm, b"blob %d\0%s" % (len(text), text))
            return f"120000 {digest.hexdigest()} {target}"
        if not stat.S_ISREG(status.st_mode):
            return "special file"
        digest = hashlib.new(algorithm, b"blob %d\0" % status.st_size)
        with open(path, "rb", buffering=0) as file:
            while chunk := file.read(min(status.st_size + 1, 1 << 20)):
                digest.update(chunk)
        return f"{status.st_mode:o} {digest.hexdigest()}"
    except OSError as error:
        return f"unreadable {error.errno}"


class Contents:
    """The content of every surveyed file. `git status` trusts size and time, so the bytes are hashed here.

    `memo` is a file in which digests are kept by stamp, so that the next run reads only what changed.
    """

    def __init__(self, survey: Survey, memo: Path | None = None) -> None:
        self.survey = survey
        # On Windows, ctime is the time of creation, so a stamp does not show every edit.
        self.files = self._hash(None if os.name == "nt" else memo)

    @cached_property
    def digest(self) -> str:
        """Of the files alone: committing them does not change it."""
        return digest_of(sorted(self.files.items()))

    @cached_property
    def fingerprint(self) -> str:
        staged = [(name, self.survey.index.get(name)) for name in sorted(self._staged)]
        submodules = [(name, inner.commit) for name, inner in sorted(self.survey.nested.items())]
        return digest_of(self.survey.commit, staged, submodules, self.digest)

    @cached_property
    def uncommitted(self) -> set[str]:
        """The names that differ from the commit: staged, edited, deleted, untracked, or judged but ignored."""
        if not self.survey.in_git:
            return set()
        return self._staged | self._unstaged(self.survey, "") | self.survey.ignored

    @cached_property
    def _staged(self) -> set[str]:
        return staged_since(self.survey, self.survey.commit)

    def _unstaged(self, survey: Survey, prefix: str) -> set[str]:
        changed, doubted, other_mode = set(survey.untracked), list[str](), list[str]()
        for name, entry in survey.index.items():
            if entry.mode == SUBMODULE:
                inner = survey.nested.get(name)
                if inner and (inner.commit != entry.blob or staged_since(inner, inner.commit)):
                    changed.add(name)
                continue
            content = self.files.get(prefix + name)
            if content is None:
                if not entry.sparse:
                    changed.add(name)
                continue
            mode, blob, *_ = content.split(" ")
            if blob == entry.blob:
                if _git_mode(mode) != entry.mode:
                    other_mode.append(name)
            elif mode.startswith("10") and "\n" not in name:  # a regular file, about which Git can be asked
                doubted.append(name)
            else:
                changed.add(name)
        if other_mode and _tracks_modes(survey):
            changed.update(other_mode)
        changed.update(_really_changed(survey, doubted))
        names = {prefix + name for name in changed}
        return names.union(*(self._unstaged(inner, f"{prefix}{name}/") for name, inner in survey.nested.items()))

    def _hash(self, memo_file: Path | None) -> dict[str, str]:
        algorithm = "sha256" if len(self.survey.commit or "") == 64 else "sha1"
        memo: _Memo = {}
        if memo_file:
            with suppress(OSError, msgspec.DecodeError):
                memo = msgspec.msgpack.decode(memo_file.read_bytes(), type=_Memo)
        settled, top = time.time_ns() - _SETTLED_NS, str(self.survey.top)
        files, kept = {}, {}
        for name, stamp in self.survey.stamps.items():
            known = memo.get(key := os.fsencode(name))
            files[name] = known[1] if known and known[0] == stamp else content_of(os.path.join(top, name), algorithm)
            if stamp[-1] < settled:
                kept[key] = (stamp, files[name])
        if memo_file and kept != memo:
            draft = memo_file.with_suffix(f".{os.getpid()}")
            draft.write_bytes(msgspec.msgpack.encode(kept))
            draft.replace(memo_file)
        return files


def staged_since(survey: Survey, commit: str | None) -> set[str]:
    if commit is None:
        return set(survey.index)
    return set(query(survey.top, "diff-index", "--cached", "--name-only", "-z", commit, "--").split("\0")[:-1])


def _really_changed(survey: Survey, doubted: list[str]) -> Iterator[str]:
    """Line ends and filters make clean files differ from their blobs."""
    # Git LFS may not be installed, and its filter would write into the repository.
    large = set(lfs.kept_in_lfs(survey.top, doubted))
    for name in large:
        if not lfs.is_content_of(survey.top / name, survey.index[name].blob):
            yield name
    others = [name for name in doubted if name not in large]
    if others:
        paths = os.fsencode("".join(f"./{name}\n" for name in others))
        blobs = query(survey.top, "hash-object", "--stdin-paths", stdin=paths).split()
        for name, blob in zip(others, blobs, strict=True):
            if blob != survey.index[name].blob:
                yield name


def _git_mode(mode: str) -> str:
    if mode == "120000":  # a link
        return mode
    return "100755" if int(mode, 8) & stat.S_IXUSR else "100644"


def _tracks_modes(survey: Survey) -> bool:
    return query(survey.top, "config", "--type=bool", "--default=true", "core.fileMode") == "true\n"
