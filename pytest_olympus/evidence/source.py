"""The files of a checkout at one moment: what the write guard compares and the fingerprint covers."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pytest_olympus.errors import InputError
from pytest_olympus.pack.config.setup import real_path, relative_name
from pytest_olympus.sandbox.git import SUBMODULE, GitError, query, repository_of

MAX_FILES = 1_000_000

_CACHES = ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".olympus", ".coverage")
# Outside Git nothing says what is ignored.
_UNWALKED = {*_CACHES, ".git", "node_modules", ".venv", ".tox"}

Stamp = tuple[int, int, int, int, int]
"""Size, mode, inode, mtime and ctime. A program can put mtime back, but not ctime."""


class Entry(NamedTuple):
    """A file as Git's index has it. A sparse checkout leaves some out on purpose."""

    mode: str
    blob: str
    sparse: bool


@dataclass
class Survey:
    """Names are relative to `top`: the repository, or the source if it is in none. A missing file has no stamp."""

    top: Path
    in_git: bool
    commit: str | None = None
    index: dict[str, Entry] = field(default_factory=dict)
    untracked: set[str] = field(default_factory=set)
    stamps: dict[str, Stamp] = field(default_factory=dict)
    nested: dict[str, Survey] = field(default_factory=dict)
    """Submodules and other repositories inside this one. Their files are in `stamps` too."""
    ignored: set[str] = field(default_factory=set)
    """The files that were asked for by name, but that Git ignores."""

    def differences(self, later: Survey) -> dict[str, str]:
        """What happened to each file between the two surveys."""
        changes = {name: "staged" for name, _ in self.index.items() ^ later.index.items()}
        for name, _ in self.stamps.items() ^ later.stamps.items():
            if name not in self.stamps:
                changes[name] = "created"
            elif name in later.stamps:
                changes[name] = "changed"
            else:
                changes[name] = "deleted"
        if self.commit != later.commit:
            changes[".git/HEAD"] = "moved to another commit"
        return dict(sorted(changes.items()))

    def name_of(self, path: Path) -> str:
        return relative_name(path, self.top)


def survey(source: Path, also: Iterable[Path] = (), leave_out: Iterable[Path] = ()) -> Survey:
    """List and stat the repository that holds `source`, and `also`. Ignored folders are never walked."""
    top = repository_of(source)
    if top is None or (top != source and _is_ignored(top, source)):
        taken = Survey(source, in_git=False)
        _stat(taken, (taken.name_of(path) for path in walk(source)))
    else:
        taken = _survey_repository(top)
    _add_by_name(taken, also)
    ours = tuple(f"{taken.name_of(path)}/" for path in leave_out)
    for name in [name for name in taken.stamps if f"{name}/".startswith(ours) and name not in taken.index]:
        del taken.stamps[name]
        taken.untracked.discard(name)
    return taken


def walk(path: Path) -> Iterator[Path]:
    """The files at or below `path`, without caches, dependencies and what lies behind a link to a folder."""
    if not path.is_dir():
        yield path
    for folder, folders, files in os.walk(path):
        folders[:] = [name for name in folders if name not in _UNWALKED]
        links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
        yield from (Path(folder, name) for name in files + links if name not in _UNWALKED)


def _add_by_name(taken: Survey, paths: Iterable[Path]) -> None:
    names = [taken.name_of(path) for path in paths]
    if taken.in_git:
        _note_ignored(taken, names)
    _stat(taken, names)


def _note_ignored(taken: Survey, names: list[str]) -> None:
    for name in names:
        is_listed = name in taken.stamps
        if is_listed and not stat.S_ISLNK(taken.stamps[name][1]):
            continue
        # A commit has the file only if it has each link on the way to it, and what the last one leads to.
        path = taken.top / name
        links = [step for step in (path, *path.parents) if step.is_relative_to(taken.top) and step.is_symlink()]
        steps = [real_path(link.parent) / link.name for link in links]
        for step in map(taken.name_of, [*steps, real_path(path)]):
            if step not in taken.stamps:
                taken.ignored.add(step)


def _survey_repository(top: Path) -> Survey:
    try:
        commit = query(top, "rev-parse", "--verify", "--quiet", "HEAD").strip()
    except GitError:
        commit = None
    taken = Survey(top, in_git=True, commit=commit)
    excludes = [f"--exclude={name}" for name in (*_CACHES, ".coverage.*")]
    listing = query(top, "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard", *excludes)
    repositories = []
    for line in listing.split("\0")[:-1]:
        if line[0] == "?":
            taken.untracked.add(name := line[2:].removesuffix("/"))
            is_repository = line.endswith("/")
        else:
            fields, _, name = line.partition("\t")
            tag, mode, blob, _ = fields.split(" ")
            taken.index[name] = Entry(mode, blob, tag == "S")
            is_repository = mode == SUBMODULE
        if is_repository and (top / name / ".git").exists():
            repositories.append(name)
    _stat(taken, [*taken.index, *taken.untracked])
    for name in repositories:
        inner = taken.nested[name] = _survey_repository(top / name)
        taken.stamps |= {f"{name}/{file}": stamp for file, stamp in inner.stamps.items()}
    return taken


def _stat(taken: Survey, names: Iterable[str]) -> None:
    top = os.path.join(taken.top, "")
    for name in names:
        path = name if os.path.isabs(name) else top + name
        try:
            status = os.lstat(path)
        except OSError:
            continue
        if not stat.S_ISDIR(status.st_mode):
            ctime = status.st_ctime_ns
            if stat.S_ISLNK(status.st_mode) and os.path.isfile(path):
                ctime = max(ctime, os.stat(path).st_ctime_ns)
            taken.stamps[name] = (status.st_size, status.st_mode, status.st_ino, status.st_mtime_ns, ctime)
        if len(taken.stamps) > MAX_FILES:
            raise InputError(f"holds more than the limit of {MAX_FILES:,} files that are not ignored", taken.top)


def _is_ignored(top: Path, source: Path) -> bool:
    try:
        return bool(query(top, "check-ignore", "--", source))
    except GitError as error:
        if error.exit != 1:
            raise
        return False
