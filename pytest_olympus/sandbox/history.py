"""Earlier revisions of a pack, read from its repository with no write to it."""

from __future__ import annotations

import os
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.sandbox.folders import remove_folder
from pytest_olympus.sandbox.git import GitError, git, query, repository_of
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
    # A hard link would change the ctime of the source's objects, and an alternate would let Git touch their mtime.
    query(into, "-c", "clone.defaultRemoteName=origin", "clone", "--mirror", "--no-hardlinks", "--", repository, ".git")
    git(into, "config", "core.bare", "false")
    git(into, "config", "--remove-section", "remote.origin")


def clone(source: Path, ref: str, into: Path) -> Path:
    """Make `into` a clone at `ref`, with all the refs and no remote, and return the folder that is `source` in it."""
    commit = resolve(source, ref)
    repository = repository_of(source)
    assert repository
    into = into.absolute()
    into.mkdir(parents=True, exist_ok=True)
    copy_history(repository, into)
    if missing_ref(into, commit):  # a shallow source hands over only what its refs reach
        query(into, "fetch", "--quiet", "--update-shallow", "--", repository, commit)
    if "\n?" in git(into, "rev-list", "--objects", "--no-walk", "--missing=print", commit):
        raise NotRun(
            f"this partial clone lacks files of {ref}; fetch them with `git fetch --refetch --no-filter origin`"
        )
    git(into, "checkout", "--quiet", "--force", "--detach", commit)
    return _counterpart(source, repository, into, ref)


def _counterpart(source: Path, repository: Path, copy: Path, ref: str) -> Path:
    subfolder = source.resolve().relative_to(repository)
    if not (copy / subfolder).is_dir():
        raise NotRun(f"the folder {subfolder.as_posix()} does not exist at {ref}")
    return copy / subfolder


@dataclass(frozen=True)
class History:
    """The revisions of `source`. Processes may share `cache`; copies are made in `work`."""

    source: Path
    cache: Path
    work: Path

    def checkout(self, ref: str, into: Path | None = None) -> Path:
        """A folder (`into`, or a new one) with the source's files at `ref` and no `.git`. It is the caller's own."""
        commit = resolve(self.source, ref)
        repository = repository_of(self.source)
        assert repository
        cached = self.cache / commit
        self.cache.mkdir(parents=True, exist_ok=True)
        with hold([self.cache / f"{commit}.lock"], f"the checkout of {ref}"):
            if not cached.exists():
                draft = self.cache / f"{commit}.draft"
                remove_folder(draft)
                clone(repository, commit, draft)
                remove_folder(draft / ".git")
                os.rename(draft, cached)
        files = _counterpart(self.source, repository, cached, ref)
        into = into or Path(tempfile.mkdtemp(prefix=f"{commit[:12]}-", dir=self.work))
        shutil.copytree(files, into, symlinks=True, dirs_exist_ok=True)
        return into
