"""Finds a pack's files in a checkout, by `root`, `layout` and `files`, or in an installed project and home."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Literal

from pytest_olympus.errors import InputError
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.files import CODEX_HOME, OPENCODE_HOME, Runtime, Scope
from pytest_olympus.pack.tree import Mount, Tree

_Places = dict[tuple[Scope, str], Runtime | Literal["both"]]

_PLACES: _Places = {
    ("project", ".opencode"): "opencode",
    ("project", "opencode.json"): "opencode",
    ("project", "opencode.jsonc"): "opencode",
    ("project", ".codex"): "codex",
    ("project", ".agents/skills"): "both",
    ("home", OPENCODE_HOME): "opencode",
    ("home", CODEX_HOME): "codex",
    ("home", ".agents/skills"): "both",
}
# OpenCode reads these too, but in a checkout they are there for another tool, unless `files` maps something to them.
_BORROWED: _Places = {("project", ".claude/skills"): "opencode", ("home", ".claude/skills"): "opencode"}
_HOMES = {"opencode-home": OPENCODE_HOME, "codex-home": CODEX_HOME}
_FILE_SUFFIXES = (".json", ".jsonc", ".toml", ".md")


def gather_source(setup: Setup, built_later: bool) -> Tree:
    root = Path(os.path.normpath(setup.source / setup.config.root))
    if not os.path.isdir(root):
        raise InputError(f"root: there is no folder {root}", setup.file, setup.place("root")[1])
    home = _HOMES.get(setup.config.layout)
    source = setup.source.resolve()
    repository = next((folder for folder in (source, *source.parents) if (folder / ".git").exists()), source)
    mount = Mount("home", home, root) if home else Mount("project", "", root)
    tree = Tree([mount], setup.relative, repository, source if built_later else None)
    for pattern, dest in setup.config.files.items():
        _map_files(tree, setup, pattern, dest)
    return _with_places(tree, _PLACES)


def gather_installed(project: Path | None, env: Mapping[str, str]) -> Tree:
    """Files are named by their place: from the project, or from `~`."""
    home = env.get("HOME") or env.get("USERPROFILE")
    folders: list[tuple[Scope, str, str | Path | None]] = [
        ("home", OPENCODE_HOME, env.get("OPENCODE_CONFIG_DIR")),
        ("home", OPENCODE_HOME, env.get("XDG_CONFIG_HOME") and Path(env["XDG_CONFIG_HOME"], "opencode")),
        ("home", CODEX_HOME, env.get("CODEX_HOME")),
        ("project", "", project),
        ("home", "", home),
    ]

    def name(path: Path) -> str:
        scope, dest = tree.dest_of(str(path)) or ("project", path.as_posix())
        return f"~/{dest}" if scope == "home" else dest

    tree = Tree([Mount(scope, dest, Path(folder)) for scope, dest, folder in folders if folder], name, boundary=None)
    return _with_places(tree, _PLACES | _BORROWED)


def _with_places(tree: Tree, places: _Places) -> Tree:
    for (scope, dest), runtime in places.items():
        tree.pull(scope, dest, runtime)
        # The folder above may be a link that leads nowhere.
        if dest == ".agents/skills" and (above := tree.on_disk(scope, ".agents")) and not os.path.exists(above):
            tree.pull(scope, ".agents", runtime)
    return tree


def _map_files(tree: Tree, setup: Setup, pattern: str, target: str) -> None:
    file, line = setup.place("files", pattern)
    scope: Scope = "home" if target.startswith("~/") else "project"
    folder = posixpath.normpath(target.removeprefix("~/").replace("\\", "/"))
    segments = [part for part in pattern.replace("\\", "/").split("/") if part not in ("", ".")]
    if folder.startswith("/") or ":" in folder or ".." in folder.split("/") or pattern.startswith("/"):
        problem = f"files: {pattern!r} must be relative to the source, and go to a path in the project or under ~/"
        raise InputError(problem, setup.file, line)
    mapped = tree.mapped[pattern] = []
    for path, dest in _matches(tree, setup.source, segments, folder):
        places = (
            runtime
            for (within, at), runtime in (_PLACES | _BORROWED).items()
            if within == scope and f"{dest}/".startswith(f"{at}/")
        )
        placed = tree.add(path, scope, dest, next(places, "both"))
        mapped.append(placed)
        if placed.path != path:
            message = f"{placed.name} goes to {dest} too, so this file is left out. Keep their folders with **"
            tree.findings.append(codes.FILES_ENTRY.error(message, tree.name(path)))
    if not mapped:
        report = codes.FILES_ENTRY.warning if tree.built_later else codes.FILES_ENTRY.error
        tree.findings.append(report(f"{pattern!r} matches no file. Globs start at the source", file, line))


def _matches(tree: Tree, source: Path, segments: list[str], folder: str) -> Iterator[tuple[Path, str]]:
    """A match keeps its path below a `**`, or else its name. One named file may be given a new name."""
    kept_from = segments.index("**") if "**" in segments else len(segments) - 1
    literal = not any(mark in segment for segment in segments for mark in "*?[")
    for match in tree.glob(source, segments):
        kept = [] if literal and folder.endswith(_FILE_SUFFIXES) else match.relative_to(source).parts[kept_from:]
        dest = PurePosixPath(folder, *kept).as_posix()
        yield from tree.walk(match, "" if dest == "." else dest)
