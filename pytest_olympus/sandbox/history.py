"""Earlier revisions of a pack, read from its repository with no write to it."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.sandbox import lfs
from pytest_olympus.sandbox.folders import remove_folder
from pytest_olympus.sandbox.git import (
    SUBMODULE,
    GitError,
    common_folder_of,
    copy_refs,
    git,
    git_folder_of,
    query,
    repository_of,
)
from pytest_olympus.sandbox.reservations import hold


def resolve(source: Path, ref: str) -> str:
    """The id of the commit that `ref` names. Raises NotRun, with the command that fetches it, if there is none."""
    try:
        return query(source, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}").strip()
    except GitError as error:
        if repository_of(source) is None:
            raise NotRun(f"the ref {ref} needs a Git repository, and the source is not in one") from None
        if error.exit != 1:
            raise
    shallow = query(source, "rev-parse", "--is-shallow-repository").strip() == "true"
    where, options = ("shallow clone", "--unshallow --tags") if shallow else ("repository", "--tags")
    raise NotRun(f"the ref {shlex.quote(ref)} is not in this {where}; fetch it with `git fetch {options} origin`")


def missing_ref(source: Path, ref: str) -> str | None:
    """Why `ref` cannot be checked out, or None if it can."""
    try:
        resolve(source, ref)
    except NotRun as reason:
        return str(reason)
    return None


def copy_history(repository: Path, into: Path) -> None:
    """Give the folder `into` a `.git` with all the refs of `repository`, no remote and an empty index."""
    _mirror(git_folder_of(repository), into)


def clone(source: Path, ref: str, into: Path) -> Path:
    """Make `into` a clone at `ref`, with all the refs and no remote, and return the folder that is `source` in it.

    Submodules and Git LFS files are taken from the source's own store. Nothing is fetched, so some may be missing.
    """
    commit = resolve(source, ref)
    repository = repository_of(source)
    assert repository
    into = into.absolute()
    _check_out(_Origin.at(repository), commit, ref, into)
    return _counterpart(source, repository, into, ref)


@dataclass(frozen=True)
class _Origin:
    """A repository of the user's. A submodule that is not checked out now has no `work_tree`."""

    work_tree: Path | None
    git_folder: Path
    common_folder: Path

    @classmethod
    def at(cls, work_tree: Path) -> _Origin:
        return cls(work_tree, git_folder_of(work_tree), common_folder_of(work_tree))

    def submodule(self, path: str, name: str | None) -> _Origin | None:
        """Git keeps a submodule's objects under its name, also once it has been moved or removed."""
        if name and ".." not in Path(name).parts and not Path(name).anchor:
            for folder in (self.git_folder / "modules" / name, self.common_folder / "modules" / name):
                if folder.is_dir():
                    return _Origin(self.work_tree and self.work_tree / path, folder, folder)
        if self.work_tree and (self.work_tree / path / ".git").exists():
            return _Origin.at(self.work_tree / path)
        return None


def _mirror(git_folder: Path, into: Path) -> None:
    # A hard link would change the ctime of the source's objects, and an alternate would let Git touch their mtime.
    copy_refs(["clone", "--mirror", "--no-hardlinks", "--", git_folder, ".git"], git_folder, into)
    git(into, "config", "core.bare", "false")
    git(into, "config", "--remove-section", "remote.origin")


def _check_out(origin: _Origin, commit: str, ref: str, into: Path) -> dict[str, str]:
    """Returns the files and submodules whose content the origin lacks, each with the way to get it."""
    into.mkdir(parents=True, exist_ok=True)
    _mirror(origin.git_folder, into)
    if missing_ref(into, commit):  # a shallow source hands over only what its refs reach
        copy_refs(["fetch", "--quiet", "--update-shallow", "--", origin.git_folder, commit], origin.git_folder, into)
    if "\n?" in git(into, "rev-list", "--objects", "--no-walk", "--missing=print", commit):
        raise NotRun(
            f"this partial clone lacks files of {ref}; fetch them with `git fetch --refetch --no-filter origin`"
        )
    git(into, "checkout", "--quiet", "--force", "--detach", commit)
    missing = dict.fromkeys(lfs.fill_in(into, origin.common_folder), f"run `git lfs fetch origin {commit}`")
    return missing | _check_out_submodules(origin, ref, into)


def _check_out_submodules(origin: _Origin, ref: str, into: Path) -> dict[str, str]:
    missing = {}
    for path, commit in submodules_of(into).items():
        remedy = f"check out {ref} once, and run `git submodule update --init --recursive`"
        inner = origin.submodule(path, _submodule_name(into, path))
        if inner is None:
            missing[path] = remedy
            continue
        try:
            for name, inner_remedy in _check_out(inner, commit, ref, into / path).items():
                missing[f"{path}/{name}"] = inner_remedy
        except GitError:  # the submodule has not fetched that commit
            remove_folder(into / path / ".git")
            missing[path] = remedy
    return missing


def submodules_of(checkout: Path) -> dict[str, str]:
    """The commit of each submodule of a disposable checkout, by its path."""
    commits = {}
    for line in git(checkout, "ls-files", "--stage", "-z").split("\0"):
        if line.startswith(SUBMODULE):
            fields, _, path = line.partition("\t")
            commits[path] = fields.split()[1]
    return commits


def _submodule_name(checkout: Path, path: str) -> str | None:
    search = ("--name-only", "--fixed-value", "--get-regexp", r"^submodule\..*\.path$", path)
    try:
        key = git(checkout, "config", "--file=.gitmodules", *search).splitlines()[0]
    except GitError:  # `git add` of a folder with a repository in it makes a submodule with no name
        return None
    return key.removeprefix("submodule.").removesuffix(".path")


def _counterpart(source: Path, repository: Path, copy: Path, ref: str) -> Path:
    subfolder = source.resolve().relative_to(repository)
    if not (copy / subfolder).is_dir():
        raise NotRun(f"the folder {subfolder.as_posix()} does not exist at {ref}")
    return copy / subfolder


@dataclass(frozen=True)
class History:
    """The revisions of `source`. Processes may share `cache`; copies are made in `work`.

    `is_needed(files, missing)` says whether a revision's `files` are of no use without a submodule or a Git LFS file.
    """

    source: Path
    cache: Path
    work: Path
    is_needed: Callable[[Path, Path], bool] = lambda files, missing: True

    def checkout(self, ref: str, into: Path | None = None) -> Path:
        """A folder (`into`, or a new one) with the source's files at `ref` and no `.git`. It is the caller's own."""
        commit = resolve(self.source, ref)
        repository = repository_of(self.source)
        assert repository
        cached = self.cache / commit
        notes = self.cache / f"{commit}.missing"
        self.cache.mkdir(parents=True, exist_ok=True)
        with hold([self.cache / f"{commit}.lock"], f"the checkout of {ref}"):
            if not cached.exists():
                draft = self.cache / f"{commit}.draft"
                remove_folder(draft)
                missing = _check_out(_Origin.at(repository), commit, ref, draft)
                for git_folder in list(draft.rglob(".git")):
                    remove_folder(git_folder)
                notes.write_text(json.dumps(missing), "utf-8")
                os.rename(draft, cached)
        source = self.source.resolve()
        files = cached / source.relative_to(repository)
        for name, remedy in json.loads(notes.read_bytes()).items():
            if (repository / name).is_relative_to(source) and self.is_needed(files, cached / name):
                raise NotRun(f"this clone lacks the content of {name} at {ref}; {remedy}")
        _counterpart(self.source, repository, cached, ref)
        into = into or Path(tempfile.mkdtemp(prefix=f"{commit[:12]}-", dir=self.work))
        shutil.copytree(files, into, symlinks=True, dirs_exist_ok=True)
        return into
