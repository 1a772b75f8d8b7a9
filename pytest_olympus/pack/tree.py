"""The files gathered for a pack, indexed by where the runtimes read them."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from pytest_olympus.adapters import adapters
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import MAX_DEPTH
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Scope

MAX_ENTRIES = 200_000
"""Files and folders that one reading of a pack may visit."""

_NEVER_WALKED = {
    "node_modules",
    ".git",
    ".venv",
    "venv",
    "__pycache__",
    ".olympus",
    ".pytest_cache",
    ".DS_Store",
    ".env",
}
_REPOSITORY_FILES = r"olympus\.yaml|\.github"


def _left_out_pattern() -> re.Pattern[str]:
    """What a runtime keeps in a home folder that is in use, and what belongs to the repository alone."""
    patterns = [f"{re.escape(each.home_folder)}/(?:{each.layout.state}|{_REPOSITORY_FILES})" for each in adapters()]
    return re.compile("|".join(patterns))


def _may_be_needed(folder: str, entry: str) -> bool:
    """False for an entry of a runtime's config folder that the runtime does not read unasked."""
    for adapter in adapters():
        if folder in (adapter.project_folder, adapter.home_folder):
            return re.fullmatch(adapter.layout.read_unasked, entry) is not None
    return True


@dataclass(frozen=True)
class Mount:
    """`folder` on disk is what a runtime sees at `dest`, which is "" for the project or the home itself."""

    scope: Scope
    dest: str
    folder: Path


@dataclass
class Tree:
    """`name` turns a path into a file's name in findings. No symlink is followed out of `boundary`.

    `built_later` is the folder to which a `prepare` command may add files. `mapped` has the matches of each glob of
    `files`, and `dangling` the one finding of each symlink that leads nowhere. `sought` has the paths and globs at
    which a reader looked, whether or not anything was there.
    """

    mounts: list[Mount]
    name: Callable[[Path], str]
    boundary: Path | None
    built_later: Path | None = None
    files: dict[tuple[Scope, str], PackFile] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    mapped: dict[str, list[PackFile]] = field(default_factory=dict)
    dangling: dict[Path, Finding] = field(default_factory=dict)
    sought: set[Path] = field(default_factory=set)
    _visited: int = 0
    _left_out: re.Pattern[str] = field(default_factory=_left_out_pattern)

    def get(self, scope: Scope, dest: str) -> PackFile | None:
        return self.files.get((scope, dest))

    def under(self, scope: Scope, folder: str) -> list[PackFile]:
        """The files below a folder, in order of their paths."""
        prefix = f"{folder}/" if folder else ""
        found = (file for file in self.files.values() if file.scope == scope and file.dest.startswith(prefix))
        return sorted(found, key=lambda file: file.dest)

    def add(self, path: Path, scope: Scope, dest: str, *runtimes: str) -> PackFile:
        """Returns the file that is now at `dest`: an earlier one stays."""
        file = self.get(scope, dest) or PackFile(self.name(path), path, scope, dest, frozenset(runtimes))
        if not file.runtimes.issuperset(runtimes):
            file = replace(file, runtimes=file.runtimes.union(runtimes))
        self.files[scope, dest] = file
        return file

    def on_disk(self, scope: Scope, dest: str) -> Path | None:
        mount = self._mount(scope, dest)
        if mount is None:
            return None
        path = mount.folder / dest.removeprefix(mount.dest).lstrip("/")
        if not os.path.isdir(path):  # a folder counts once it is walked: a command's `.` does not take in all
            self.sought.add(path)
        return path

    def dest_of(self, path: str) -> tuple[Scope, str] | None:
        """Where an absolute path is read, if it lies in the pack."""
        for mount in self.mounts:
            if Path(path).is_relative_to(mount.folder):
                dest = Path(mount.dest, Path(path).relative_to(mount.folder))
                return mount.scope, posixpath.normpath(dest.as_posix())
        return None

    def locate(self, path: str, scope: Scope, folder: str) -> tuple[Scope, str] | None:
        """Where a path in a config leads from a folder. None for an absolute path outside the pack."""
        if path.startswith("~/"):
            return "home", posixpath.normpath(path[2:])
        if posixpath.isabs(path) or re.match(r"[A-Za-z]:[\\/]", path):
            return self.dest_of(path)
        return scope, posixpath.normpath(posixpath.join(folder, path))

    def glob_at(self, scope: Scope, pattern: str) -> Iterator[Path]:
        """The matches on disk of a glob that is relative to the project or the home."""
        if mount := self._mount(scope, pattern):
            yield from self.glob(mount.folder, pattern.removeprefix(mount.dest).strip("/").split("/"))

    def pull_scripts(self, words: Iterable[str], folder: str, runtime: str) -> None:
        """Take in each script that a command names, and the folder that it shares with what it imports."""
        for word in words:
            scope: Scope = "home" if word.startswith("~/") else "project"
            dest = posixpath.normpath(word[2:] if scope == "home" else posixpath.join(folder, word))
            if (path := self.on_disk(scope, dest)) and os.path.isfile(path):
                self.pull(scope, posixpath.dirname(dest) or dest, runtime)

    def pull(self, scope: Scope, dest: str, *runtimes: str) -> list[PackFile]:
        """Make the file or folder that a runtime would find at `dest` part of the pack, and return its files."""
        dest = posixpath.normpath(dest)
        dest = "" if dest == "." else dest
        if (path := self.on_disk(scope, dest)) and not self.get(scope, dest):
            for found, inner in self.walk(path, dest):
                self.add(found, scope, inner, *runtimes)
        files = [file] if (file := self.get(scope, dest)) else self.under(scope, dest)
        return [self.add(file.path, scope, file.dest, *runtimes) for file in files]

    def walk(self, path: Path, dest: str, ancestors: tuple[str, ...] = ()) -> Iterator[tuple[Path, str]]:
        """Each regular file at or under `path`, with its place if `path` is read at `dest`."""
        self.sought.add(path)
        if self._left_out.fullmatch(dest) or not os.path.lexists(path):
            return
        if not os.path.exists(path):
            self._dangles(path, dest, len(ancestors))
        elif not self._may_follow(path, ancestors):
            return
        elif path.is_file():
            yield path, dest
        elif not path.is_dir():
            self._refuse(path, "it is not a regular file")
        else:
            ancestors = (*ancestors, os.path.realpath(path))
            for entry in self._entries(path):
                inner = f"{dest}/{entry.name}" if dest else entry.name
                if entry.is_file(follow_symlinks=False) and not self._left_out.fullmatch(inner):
                    yield path / entry.name, inner
                else:
                    yield from self.walk(path / entry.name, inner, ancestors)

    def glob(self, folder: Path, pattern: list[str], depth: int = 0) -> Iterator[Path]:
        """The matches of a glob's segments. `**` enters no symlink, and at the end it means the folder itself."""
        if depth == 0:
            self.sought.add(Path(folder, *pattern))
        if not pattern or pattern == ["**"]:
            if os.path.lexists(folder):
                yield folder
        elif not any(mark in pattern[0] for mark in "*?["):
            yield from self.glob(folder / pattern[0], pattern[1:], depth)
        elif os.path.isdir(folder) and depth < MAX_DEPTH:
            if pattern[0] == "**":
                yield from self.glob(folder, pattern[1:], depth)
            for entry in self._entries(folder):
                if pattern[0] == "**" and entry.is_dir(follow_symlinks=False):
                    yield from self.glob(folder / entry.name, pattern, depth + 1)
                elif pattern[0] != "**" and fnmatchcase(entry.name, pattern[0]):
                    yield from self.glob(folder / entry.name, pattern[1:], depth + 1)

    def _mount(self, scope: Scope, dest: str) -> Mount | None:
        parts = dest.split("/")
        if dest.startswith("/") or "\0" in dest or ".." in parts or not _NEVER_WALKED.isdisjoint(parts):
            return None
        for mount in self.mounts:
            if mount.scope == scope and (not mount.dest or f"{dest}/".startswith(f"{mount.dest}/")):
                return mount
        return None

    def _entries(self, folder: Path) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if entry.name not in _NEVER_WALKED), key=lambda e: e.name)
        except OSError as error:
            self._refuse(folder, f"it cannot be read: {error.strerror}")
            return []
        self._visited += len(entries)
        if self._visited > MAX_ENTRIES:
            raise InputError(f"the pack is past the limit of {MAX_ENTRIES:,} files and folders", folder)
        return entries

    def _may_follow(self, path: Path, ancestors: tuple[str, ...]) -> bool:
        real = os.path.realpath(path)
        if any(Path(ancestor).is_relative_to(real) for ancestor in ancestors):
            return self._refuse(path, "the symlink leads back to a folder that holds it. Remove the loop")
        if self.boundary and not Path(real).is_relative_to(self.boundary):
            return self._refuse(path, "a symlink leads out of the repository, and is not followed. Commit a copy")
        if len(ancestors) > MAX_DEPTH:
            return self._refuse(path, f"it lies deeper than the limit of {MAX_DEPTH} folders")
        return True

    def _dangles(self, path: Path, dest: str, depth: int) -> None:
        """The runtimes pass over such a link in silence, and load all that lies beside it.

        The walk began `depth` folders above `dest`. If that is a whole config folder, nothing may need the link.
        """
        start, *below = dest.rsplit("/", depth)
        unused = below and not _may_be_needed(start, below[0])
        target = Path(os.path.realpath(path))
        lead = f"this symlink to {os.readlink(path)} leads nowhere"
        # Emacs marks a file that has unsaved edits with a link named .#FILE.
        if unused or path.name.startswith(".#"):
            self.dangling.setdefault(path, codes.LINK_DANGLING.warning(f"{lead}. Remove it", self.name(path)))
        elif self.built_later and target.is_relative_to(self.built_later):
            message = f"{lead}, unless `prepare` makes that"
            self.dangling[path] = codes.LINK_DANGLING.warning(message, self.name(path))
        else:
            inside = not self.boundary or target.is_relative_to(self.boundary)
            fix = "Correct it" if inside else "It points out of the repository: commit a copy"
            message = f"{lead}, so the runtime skips it without a word and loads the rest. {fix}, or remove it"
            self.dangling[path] = codes.LINK_DANGLING.error(message, self.name(path))

    def _refuse(self, path: Path, problem: str) -> Literal[False]:
        self.findings.append(codes.FILE_REFUSED.error(problem, self.name(path)))
        return False
