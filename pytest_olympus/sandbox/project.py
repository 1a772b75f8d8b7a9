"""Disposable Git projects."""

from __future__ import annotations

import functools
import hashlib
import os
import struct
import time
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_olympus.sandbox.folders import disposable_folder, write_file
from pytest_olympus.sandbox.git import AUTHOR_EMAIL, AUTHOR_NAME, git
from pytest_olympus.sandbox.processes.process import DEFAULT_TIMEOUT, Argv, Result, run
from pytest_olympus.sandbox.snapshot import Snapshot, snapshot

if TYPE_CHECKING:
    from git import Repo

_STARTER = {"README.md": "# A disposable project\n", ".gitignore": "*.ignored\n"}


@dataclass(frozen=True)
class GitProject:
    """A repository at `path`, whose commands get the environment `env` (default: the allow-list)."""

    path: Path
    env: Mapping[str, str] | None = None

    @classmethod
    def create(
        cls, path: Path, files: Mapping[str, str | bytes] | None = None, env: Mapping[str, str] | None = None
    ) -> GitProject:
        """A clean repository on branch `main`, with `files` (default: a README and a .gitignore) in one commit."""
        path = path.absolute()
        _template(tuple((_STARTER if files is None else files).items())).copy_to(path)
        return cls(path, env)

    @property
    def repo(self) -> Repo:
        """The repository in GitPython, to read its refs, tags, trees and blobs. It needs no closing."""
        from pytest_olympus.sandbox.objects import open_repository

        return open_repository(self.path)

    def write(self, name: str, text: str | bytes) -> Path:
        return write_file(self.path, name, text)

    def git(self, *args: str | Path) -> str:
        """Run Git here, hermetically, and return its output."""
        return git(self.path, *args)

    def commit(self, message: str = "Change the project") -> str:
        """Commit all that is not ignored, and return the commit's id."""
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD").strip()

    def status(self) -> list[str]:
        """The lines of `git status --porcelain`, which are none when it is clean."""
        options = ("--no-optional-locks", "-c", "core.quotePath=false")
        return self.git(*options, "status", "--porcelain", "--untracked-files=all").splitlines()

    def make_dirty(self) -> None:
        """Leave work in progress: modified.txt, staged.txt, untracked.txt and notes.ignored."""
        self.write("modified.txt", "as committed\n")
        self.git("add", "--force", "modified.txt")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Add a file to modify", "--", "modified.txt")
        for name in ("modified.txt", "staged.txt", "untracked.txt", "notes.ignored"):
            self.write(name, f"unfinished work in {name}\n")
        self.git("add", "--force", "staged.txt")
        exclude = self.path / self.git("rev-parse", "--git-path", "info/exclude").removesuffix("\n")
        exclude.parent.mkdir(exist_ok=True)
        with exclude.open("ab") as patterns:
            patterns.write(b"\n/notes.ignored\n")

    def worktree(self, name: str | None = None) -> GitProject:
        """A linked worktree beside this project, on a new branch `name`."""
        name = name or f"linked-{self.git('worktree', 'list', '--porcelain').count('HEAD ')}"
        path = self.path.with_name(f"{self.path.name}-{name.replace('/', '-')}")
        self.git("worktree", "add", "--quiet", "-b", name, path)
        return GitProject(path, self.env)

    def run(
        self,
        argv: Argv,
        *,
        env: Mapping[str, str] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        stdin: str | bytes | None = None,
    ) -> Result:
        """Run a command here, whatever its exit code. A passed deadline raises PackFault."""
        result = run(argv, cwd=self.path, env=self.env if env is None else env, timeout=timeout, stdin=stdin)
        return result.check() if result.timed_out else result

    def snapshot(self) -> Snapshot:
        return snapshot(self.path)


@dataclass(frozen=True)
class _Template:
    """A repository with all staged and packed but no commit, held in memory. Its copies share nothing on disk."""

    folders: list[str]
    files: dict[str, bytes]
    index: bytes
    tree: str

    def copy_to(self, path: Path) -> None:
        # A runtime may take the first commit for the project's identity, and share saved approvals by it.
        author = f"{AUTHOR_NAME} <{AUTHOR_EMAIL}> {int(time.time())} +0000"
        body = f"tree {self.tree}\nauthor {author}\ncommitter {author}\n\nStart project {os.urandom(16).hex()}\n"
        commit = f"commit {len(body)}\0{body}".encode()
        name = hashlib.sha1(commit, usedforsecurity=False).hexdigest()
        own = {
            f".git/objects/{name[:2]}/{name[2:]}": zlib.compress(commit),
            ".git/refs/heads/main": f"{name}\n".encode(),
        }
        path.mkdir(parents=True, exist_ok=True)
        for folder in (*self.folders, f".git/objects/{name[:2]}"):
            os.mkdir(f"{path}/{folder}")
        written = {file: _write_new(f"{path}/{file}", content) for file, content in (self.files | own).items()}
        _write_new(f"{path}/.git/index", _refreshed(self.index, written))
        if os.name == "nt":  # Git for Windows and Python disagree about inodes and ctime
            git(path, "update-index", "-q", "--refresh")


def _write_new(path: str, content: bytes) -> os.stat_result:
    with open(path, "xb") as file:
        file.write(content)
        file.flush()
        return os.fstat(file.fileno())


def _refreshed(index: bytes, files: Mapping[str, os.stat_result]) -> bytes:
    """A version 2 index (see gitformat-index) with the status of `files`. Git's own refresh would hash them all."""
    body, entry = bytearray(index[:-20]), 12
    for _ in range(int.from_bytes(index[8:12])):
        name = index[entry + 62 : index.index(0, entry + 62)]
        status, mode = files[os.fsdecode(name)], int.from_bytes(index[entry + 24 : entry + 28])
        times = (*divmod(status.st_ctime_ns, 10**9), *divmod(status.st_mtime_ns, 10**9))
        fields = (*times, status.st_dev, status.st_ino, mode, status.st_uid, status.st_gid, status.st_size)
        struct.pack_into(">10I", body, entry, *[field & 0xFFFFFFFF for field in fields])
        entry += (62 + len(name) + 8) & ~7
    return bytes(body) + hashlib.sha1(body, usedforsecurity=False).digest()


@functools.lru_cache(maxsize=8)
def _template(files: tuple[tuple[str, str | bytes], ...]) -> _Template:
    with disposable_folder("template") as path:
        for name, content in files:
            write_file(path, name, content)
        git(path, "init", "--quiet", "--object-format=sha1")
        git(path, "-c", "index.version=2", "-c", "core.precomposeUnicode=false", "add", "--all", "--force")
        tree = git(path, "write-tree").strip()
        git(path, "pack-objects", "--quiet", "--revs", ".git/objects/pack/pack", stdin=f"{tree}\n".encode())
        git(path, "prune-packed")
        with open(path / ".git/config", "a", encoding="utf-8") as config:
            config.write(f"[user]\n\tname = {AUTHOR_NAME}\n\temail = {AUTHOR_EMAIL}\n")
        found = {each.relative_to(path).as_posix(): each for each in sorted(path.rglob("*"))}
        folders = [name for name, each in found.items() if each.is_dir()]
        contents = {name: each.read_bytes() for name, each in found.items() if each.is_file()}
        return _Template(folders, contents, contents.pop(".git/index"), tree)
