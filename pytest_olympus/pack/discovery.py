"""Finds a pack's files in a checkout, by `root`, `layout` and `files`, or in an installed project and home."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from pytest_olympus.adapters import adapters
from pytest_olympus.errors import InputError
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.files import SHARED_SKILLS, Scope
from pytest_olympus.pack.tree import Mount, Tree

_Places = dict[tuple[Scope, str], list[str]]
"""Files and folders, each with the runtimes that read it."""

_FILE_SUFFIXES = (".json", ".jsonc", ".toml", ".md")


def gather_source(setup: Setup, built_later: bool) -> Tree:
    root = Path(os.path.normpath(setup.source / setup.config.root))
    if not os.path.isdir(root):
        raise InputError(f"root: there is no folder {root}", setup.file, setup.place("root")[1])
    home = {adapter.home_layout: adapter.home_folder for adapter in adapters()}.get(setup.config.layout)
    source = setup.source.resolve()
    repository = next((folder for folder in (source, *source.parents) if (folder / ".git").exists()), source)
    mount = Mount("home", home, root) if home else Mount("project", "", root)
    tree = Tree([mount], setup.relative, repository, source if built_later else None)
    for pattern, dest in setup.config.files.items():
        _map_files(tree, setup, pattern, dest)
    return _with_places(tree, _places(with_borrowed=False))


def gather_installed(project: Path | None, env: Mapping[str, str]) -> Tree:
    """Files are named by their place: from the project, or from `~`."""
    home = env.get("HOME") or env.get("USERPROFILE")
    mounts = []
    for adapter in adapters():
        for variable, below in adapter.layout.home_overrides.items():
            if env.get(variable):
                mounts.append(Mount("home", adapter.home_folder, Path(env[variable], below)))
    if project:
        mounts.append(Mount("project", "", project))
    if home:
        mounts.append(Mount("home", "", Path(home)))

    def name(path: Path) -> str:
        scope, dest = tree.dest_of(str(path)) or ("project", path.as_posix())
        return f"~/{dest}" if scope == "home" else dest

    tree = Tree(mounts, name, boundary=None)
    return _with_places(tree, _places(with_borrowed=True))


def _places(*, with_borrowed: bool) -> _Places:
    places: _Places = {}
    for adapter in adapters():
        borrowed = adapter.layout.borrowed if with_borrowed else ()
        for place in (*adapter.layout.places, *borrowed):
            places.setdefault(place, []).append(adapter.name)
    return places


def _with_places(tree: Tree, places: _Places) -> Tree:
    for (scope, dest), runtimes in places.items():
        tree.pull(scope, dest, *runtimes)
        # The folder above may be a link that leads nowhere.
        if dest == SHARED_SKILLS and (above := tree.on_disk(scope, ".agents")) and not os.path.exists(above):
            tree.pull(scope, ".agents", *runtimes)
    return tree


def _readers_at(places: _Places, scope: Scope, dest: str) -> list[str]:
    """Outside the places that runtimes read unasked, a file may be for any of them."""
    for (within, folder), runtimes in places.items():
        if within == scope and f"{dest}/".startswith(f"{folder}/"):
            return runtimes
    return [adapter.name for adapter in adapters()]


def _map_files(tree: Tree, setup: Setup, pattern: str, target: str) -> None:
    file, line = setup.place("files", pattern)
    scope: Scope = "home" if target.startswith("~/") else "project"
    folder = posixpath.normpath(target.removeprefix("~/").replace("\\", "/"))
    segments = [part for part in pattern.replace("\\", "/").split("/") if part not in ("", ".")]
    if folder.startswith("/") or ":" in folder or ".." in folder.split("/") or pattern.startswith("/"):
        problem = f"files: {pattern!r} must be relative to the source, and go to a path in the project or under ~/"
        raise InputError(problem, setup.file, line)
    mapped = tree.mapped[pattern] = []
    places = _places(with_borrowed=True)
    for path, dest in _matches(tree, setup.source, segments, folder):
        placed = tree.add(path, scope, dest, *_readers_at(places, scope, dest))
        mapped.append(placed)
        if placed.path != path:
            message = f"{placed.name} goes to {dest} too, so this file is left out. Keep their folders with **"
            tree.findings.append(codes.FILES_ENTRY.error(message, tree.name(path)))
    if not mapped and tree.built_later:
        message = f"{pattern!r} matches no file before `prepare` has run, so only FULL and RUNTIME judge it"
        tree.findings.append(codes.FILES_ENTRY.warning(message, file, line))
    elif not mapped:
        message = f"{pattern!r} matches no file. Globs start at the source"
        tree.findings.append(codes.FILES_ENTRY.error(message, file, line))


def _matches(tree: Tree, source: Path, segments: list[str], folder: str) -> Iterator[tuple[Path, str]]:
    """A match keeps its path below a `**`, or else its name. One named file may be given a new name."""
    kept_from = segments.index("**") if "**" in segments else len(segments) - 1
    literal = not any(mark in segment for segment in segments for mark in "*?[")
    for match in tree.glob(source, segments):
        kept = [] if literal and folder.endswith(_FILE_SUFFIXES) else match.relative_to(source).parts[kept_from:]
        dest = PurePosixPath(folder, *kept).as_posix()
        yield from tree.walk(match, "" if dest == "." else dest)
