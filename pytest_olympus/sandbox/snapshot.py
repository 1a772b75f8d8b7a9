"""The state of a folder at one moment, and the readable difference between two such states."""

from __future__ import annotations

import difflib
import hashlib
import os
import stat
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pytest_olympus.sandbox.git import GitError, git
from pytest_olympus.sandbox.stamps import Kind, Stamp, stamp_of

_LARGEST_KEPT_FILE = 64 << 10
_MOST_KEPT_BYTES = 16 << 20
_MOST_LINES_A_FILE = 20
_MOST_CHANGES = 40


@dataclass(frozen=True, slots=True)
class Entry:
    """`value` is a file's SHA-256, a link's target, or what Git records. `content` is kept for small files only."""

    kind: Kind | Literal["unreadable", "git"]
    mode: int = 0
    value: str = ""
    content: bytes | None = field(default=None, compare=False, repr=False)
    stamp: Stamp | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Change:
    """`before` is None if `path` was added, and `after` is None if it was removed."""

    path: str
    before: Entry | None
    after: Entry | None

    def __str__(self) -> str:
        before, after = self.before, self.after
        name = self.path if self.path.isprintable() else ascii(self.path)
        if not (before and after):
            entry = before or after
            assert entry
            detail = {"folder": "/", "link": f" -> {entry.value}"}.get(entry.kind, "")
            return f"{'added' if after else 'removed'}: {name}{detail}"
        if before.kind != after.kind:
            return f"changed: {name} ({before.kind} -> {after.kind})"
        details = [f"mode {before.mode:o} -> {after.mode:o}"] if before.mode != after.mode else []
        if before.value != after.value:
            details.append("content" if after.kind == "file" else f"{before.value} -> {after.value}")
        return "\n".join([f"changed: {name} ({', '.join(details)})", *_changed_lines(before.content, after.content)])


@dataclass(frozen=True, repr=False)
class Snapshot:
    """`entries` maps each relative POSIX path to its state. Times are left out, so equal means the same content.

    For a repository, Git's state is there too, under names that begin with `.git/`: `.git/index:<path>`,
    `.git/HEAD`, `.git/refs/...`, `.git/config`, `.git/hooks/...` and `.git/info/...`.
    """

    entries: dict[str, Entry]
    taken: int = field(default_factory=time.perf_counter_ns, compare=False)

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self.entries)} entries>"

    def changes(self, later: Snapshot) -> list[Change]:
        """What differs in `later`, by path."""
        return [change for change in self._reread(later) if change.before != change.after]

    def written(self, later: Snapshot) -> list[str]:
        """The paths that differ in `later`, and the files and links that were written again as they were."""
        pairs = ((change.path, change.before, change.after) for change in self._reread(later))
        return [path for path, old, new in pairs if old != new or (old and new and old.stamp != new.stamp)]

    def _reread(self, later: Snapshot) -> Iterator[Change]:
        old, new = self.entries, later.entries
        paths = [path for path in old | new if old.get(path) is not new.get(path)]
        return (Change(path, old.get(path), new.get(path)) for path in sorted(paths))


def describe(changes: Collection[Change]) -> str:
    """The changes as a bounded text for a message."""
    lines = [str(change) for change, _ in zip(changes, range(_MOST_CHANGES), strict=False)]
    if len(changes) > len(lines):
        lines.append(f"and {len(changes) - len(lines)} more")
    return "\n".join(lines)


def snapshot(folder: Path, exclude: Collection[str] = (), earlier: Snapshot | None = None) -> Snapshot:
    """Bytes, modes, links and empty folders below `folder`, ignored or not. Links are never followed.

    `exclude` holds relative paths to leave out, with all below them. Excluding `.git` leaves out Git's state.
    A file that has not been written to since the `earlier` snapshot of this folder is not read again.
    """
    entries = _walk(str(folder), "", {*exclude, ".git"}, _settled(earlier.entries) if earlier else {})
    if ".git" not in exclude and os.path.lexists(folder / ".git"):
        entries.update(_git_state(folder))
    return Snapshot(entries)


def _settled(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """Those whose stamp any write would change, which excludes the newest: the clock may not have moved on since."""
    if os.name == "nt":  # there a ctime is the time of creation, and an mtime can be put back
        return {}
    ctimes = {name: entry.stamp.ctime for name, entry in entries.items() if entry.stamp}
    newest = max(ctimes.values(), default=0)
    return {name: entries[name] for name, ctime in ctimes.items() if ctime < newest}


def _walk(top: str, prefix: str, exclude: Collection[str], known: Mapping[str, Entry]) -> dict[str, Entry]:
    entries = {}
    room = _MOST_KEPT_BYTES
    pending = [(f"{top}{os.sep}{name}", prefix + name) for name in os.listdir(top)] if os.path.isdir(top) else []
    while pending:
        path, name = pending.pop()
        if name in exclude:
            continue
        try:
            entry = _read(path, room, known.get(name))
            if entry.kind == "folder":
                pending += [(f"{path}{os.sep}{child}", f"{name}/{child}") for child in os.listdir(path)]
        except FileNotFoundError:
            continue
        except PermissionError:
            entry = Entry("unreadable")
        if entry.content:
            room -= len(entry.content)
        entries[name] = entry
    return entries


def _read(path: str, room: int, known: Entry | None = None) -> Entry:
    stamp = stamp_of(path)
    if known and known.stamp == stamp:
        return known
    if stamp.kind == "link":
        return Entry("link", value=os.readlink(path), stamp=stamp)
    mode = stat.S_IMODE(stamp.mode)
    if stamp.kind != "file":
        return Entry(stamp.kind, mode, stamp=stamp)
    with open(path, "rb", buffering=0) as file:
        if stamp.size > min(room, _LARGEST_KEPT_FILE):
            return Entry("file", mode, hashlib.file_digest(file, "sha256").hexdigest(), stamp=stamp)
        content = file.readall()
    return Entry("file", mode, hashlib.sha256(content).hexdigest(), content, stamp)


def _git_state(folder: Path) -> Iterator[tuple[str, Entry]]:
    """Git rewrites its index and packs its refs when nothing has changed, so those are compared by meaning."""
    try:
        own = shared = folder / ".git"
        if not own.is_dir():
            yield ".git", _read(str(own), _LARGEST_KEPT_FILE)
            places = git(folder, "rev-parse", "--git-dir", "--git-common-dir").splitlines()
            own, shared = (folder / place for place in places)
        index = git(folder, "--git-dir", own, "ls-files", "--stage", "-v", "-z")
        refs = git(folder, "--git-dir", own, "for-each-ref", "--format=%(refname) %(objectname)")
    except GitError as error:
        yield ".git", Entry("unreadable", value=error.stderr)
        return
    staged: dict[str, str] = {}
    for line in filter(None, index.split("\0")):
        state, _, name = line.partition("\t")
        staged[name] = f"{staged.get(name, '')} {state}".strip()
    for name, state in staged.items():
        yield f".git/index:{name}", Entry("git", value=state)
    for line in refs.splitlines():
        name, _, target = line.rpartition(" ")
        yield f".git/{name}", Entry("git", value=target)
    yield ".git/HEAD", Entry("git", value=(own / "HEAD").read_text("utf-8", "replace").strip())
    yield from _walk(str(shared), ".git/", {f".git/{name}" for name in _GIT_BOOKKEEPING}, {}).items()


_GIT_BOOKKEEPING = (
    *("HEAD", "index", "refs", "packed-refs", "objects", "logs", "worktrees", "info/refs"),
    *("ORIG_HEAD", "FETCH_HEAD", "COMMIT_EDITMSG", "AUTO_MERGE"),
)


def _changed_lines(before: bytes | None, after: bytes | None) -> list[str]:
    if before is None or after is None or b"\0" in before + after:
        return []
    old, new = (content.decode(errors="replace").split("\n") for content in (before, after))
    lines = [line for line in list(difflib.unified_diff(old, new, n=0))[2:] if not line.startswith("@@")]
    shown = [f"  {(line if line.isprintable() else repr(line)[1:-1])[:200]}" for line in lines[:_MOST_LINES_A_FILE]]
    if len(lines) > len(shown):
        shown.append("  ...")
    return shown
