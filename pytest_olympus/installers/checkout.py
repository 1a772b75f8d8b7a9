"""What goes into a disposable copy of a source. Nothing in it leads back to the real checkout."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.installers.mirror import Mirror, Original, Plan, plan_of
from pytest_olympus.sandbox.git import GitError, git, query, repository_of
from pytest_olympus.sandbox.history import copy_history, resolve
from pytest_olympus.sandbox.stamps import stamp_of, stamps

_NOT_COPIED = (".git", ".olympus")


def plan_checkout(source: Path, repository: Path | None, also: Iterable[Path]) -> Plan:
    """The files that Git does not ignore, as they are on disk, and `also`. Outside Git, all files."""
    planner = _Planner(source, repository)
    planner.add_folder(planner.source, "")
    for path in also:
        # Each step of the path may be a link that Git ignores, and so may be what it leads to.
        for step in (*reversed(path.parents), path, path.resolve()):
            place = step.parent.resolve() / step.name
            if place.parent.is_relative_to(planner.source):
                planner.add(str(place), place.relative_to(planner.source).as_posix())
    return planner.plan


def plan_built(folder: Path) -> Plan:
    """All of a copy in which a build has run, ignored files too."""
    planner = _Planner(folder, repository_of(folder))
    for name in stamps(folder):
        planner.add(f"{planner.source}/{name}", name)
    return planner.plan


def share_history(repository: Path, into: Path) -> None:
    """Leave in `into` a `.git` with the history and tags, and no remote. All copies share the objects beside it."""
    copy_history(repository, into)
    objects = (into / ".git/objects").rename(into / "objects")
    (into / ".git/objects/info").mkdir(parents=True)
    (into / ".git/objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")


def make_git_folder(source: Path, repository: Path, shared: Path, into: Path) -> None:
    """Leave in `into` the `.git` of a copy of `source`. A subfolder becomes the top of its copy, by one more commit."""
    Mirror.create(into, plan_of(shared, ["objects"]))
    try:
        commit = resolve(source, "HEAD")
    except NotRun:  # nothing has been committed
        return
    if (subfolder := source.resolve().relative_to(repository)).parts:
        on_top = ("commit-tree", "-p", commit, "-m", "Keep only the source")
        try:
            commit = git(into, *on_top, f"{commit}:{subfolder.as_posix()}").strip()
        except GitError:  # the folder has never been committed
            commit = git(into, *on_top, git(into, "mktree").strip()).strip()
    git(into, "update-ref", "HEAD", commit)
    git(into, "read-tree", "HEAD")


class _Planner:
    def __init__(self, source: Path, repository: Path | None) -> None:
        self.source = source.resolve()
        self.plan: Plan = {}
        self._repository = repository
        self._entered: list[Path] = []

    def add_folder(self, folder: Path, prefix: str) -> None:
        self._entered.append(folder)
        listing = query(folder, "ls-files", "-coz", "--exclude-standard") if self._repository else ""
        names = [name for name in listing.split("\0") if name.strip("./")]
        for name in names:
            path, name_in_copy = f"{folder}/{name.rstrip('/')}", prefix + name.rstrip("/")
            # Git lists a folder only for a submodule or a nested repository.
            if self.add(path, name_in_copy) == "folder":
                self.add_folder(Path(path), f"{name_in_copy}/")
        for name in () if names else stamps(folder, _NOT_COPIED):
            self.add(f"{folder}/{name}", prefix + name)
        self._entered.pop()

    def add(self, path: str, name: str) -> str | None:
        """Returns the kind of what is at `path`, unless that is nothing new."""
        if name in self.plan:
            return None
        parent = name.rpartition("/")[0]
        if parent and parent not in self.plan:
            self.add(os.path.dirname(path), parent)
        # Git still lists a file that was deleted, or whose folder has since become a link.
        if parent and self.plan.get(parent, Original("special")).kind != "folder":
            return None
        try:
            kind = stamp_of(path).kind
        except FileNotFoundError:
            return None
        if kind == "link":
            self._add_link(Path(path), name)
        elif kind != "special":
            self.plan[name] = Original(kind, path)
        return kind

    def _add_link(self, link: Path, name: str) -> None:
        target = Path(os.path.realpath(link))
        if target.is_relative_to(self.source):
            self.plan[name] = Original("link", os.path.relpath(target, (self.source / name).parent))
        elif any(folder.is_relative_to(target) for folder in self._entered or [self.source]):
            return  # it leads to a folder that holds it
        elif not target.is_relative_to(self._repository or self.source):
            self.plan[name] = Original("link", str(target))
        elif self.add(str(target), name) == "folder":
            self.add_folder(target, f"{name}/")
