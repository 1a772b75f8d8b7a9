"""Tells an author whose files are not where they were looked for which key of olympus.yaml to set."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Collection, Iterator
from itertools import product
from pathlib import Path, PurePosixPath

from pytest_olympus.adapters import adapters
from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.files import SHARED_SKILLS, PackFile
from pytest_olympus.pack.layout import Layout
from pytest_olympus.pack.tree import Tree


def unread_beside_config(setup: Setup, tree: Tree) -> Iterator[Finding]:
    """Agents and commands in a project's root, unless the pack has files of those names where they do load."""
    if setup.config.layout != "project":
        return
    root = tree.mounts[0].folder
    for adapter in adapters():
        names = adapter.layout.configs if tree.files else (*adapter.layout.configs, *adapter.layout.doubtful_configs)
        config = next((root / name for name in names if os.path.isfile(root / name)), None)
        if config and (unread := _unread_agents(tree, adapter.layout)):
            message = (
                f"{len(unread)} agent or command file(s) beside this config, such as {tree.name(unread[0])}, are not "
                "read in a project. If this folder is the global config folder, "
                f"set `layout: {adapter.home_layout}` in olympus.yaml"
            )
            yield codes.LAYOUT_UNREAD.error(message, tree.name(config))


def _unread_agents(tree: Tree, layout: Layout) -> list[Path]:
    root, scout = tree.mounts[0].folder, Tree([], tree.name, tree.boundary)
    taken = {file.path for file in tree.files.values()}
    names = {PurePosixPath(file.dest).name for file in tree.files.values()}
    unread = []
    for folder in layout.agent_folders:
        for path, dest in scout.walk(root / folder, folder):
            if path.suffix != layout.agent_suffix or path in taken or path.name in names:
                continue
            # Markdown in such a folder may be a README. Any other format is there for the runtime.
            if path.suffix != ".md" or layout.looks_like_agent(PackFile(dest, path, "project", dest, frozenset())):
                unread.append(path)
    return unread


def misnamed_config(tree: Tree) -> Iterator[Finding]:
    """Only a warning, since an installer may be what gives the file its name."""
    taken = {file.path for file in tree.files.values()}
    for adapter in adapters():
        for name in adapter.layout.misnamed_configs:
            if (path := tree.on_disk("project", name)) and os.path.isfile(path) and path not in taken:
                names = " and ".join(adapter.layout.configs)
                message = f"{adapter.title} reads only {names}. Rename this, or map it with `files`"
                yield codes.FILE_UNREAD.warning(message, tree.name(path))


def mapped_in_vain(setup: Setup, tree: Tree, read: Collection[str | None]) -> Iterator[Finding]:
    """Globs of `files` that send agents, roles or skills to where no runtime looks. `read` is all that was judged."""
    for pattern, files in tree.mapped.items():
        if any(file.name in read or posixpath.dirname(file.name) in read for file in files):
            continue
        if files and (all(map(_declares_something, files)) or any(f.dest.endswith("/SKILL.md") for f in files)):
            folders = ", ".join(f"{adapter.project_folder}/agents" for adapter in adapters())
            message = f"no runtime reads {files[0].dest}. Map it to {folders} or {SHARED_SKILLS}"
            yield codes.FILES_ENTRY.error(message, *setup.place("files", pattern))


def no_pack_message(setup: Setup, tree: Tree) -> str:
    root, scout = tree.mounts[0].folder, Tree([], tree.name, tree.boundary)
    if setup.config.files or setup.config.layout != "project":
        return f"No pack in {root}: `root`, `layout` and `files` in olympus.yaml lead to no file."
    folders = [adapter.project_folder for adapter in adapters()]
    configs = [name for adapter in adapters() for name in _root_configs(adapter.layout)]
    message = f"No pack in {root}: it has no {', '.join(_usual_places())} or {SHARED_SKILLS}/."
    for depth, name in product(("*", "*/*"), (*folders, *configs)):
        if found := _first(scout, root, f"{depth}/{name}"):
            return f"{message} If the pack is in {tree.name(found.parent)}, set `root` to that in olympus.yaml."
    hints = {"skills/*/SKILL.md": f'"skills/*": {SHARED_SKILLS}'}
    for adapter in adapters():
        hints |= adapter.layout.mapping_hints
    for pattern, entry in hints.items():
        if _first(scout, root, pattern):
            return f"{message} To judge {pattern}, put `files: {{{entry}}}` in olympus.yaml."
    return f"{message} Give its folder with --olympus-source, or set `root`, `layout` or `files` in olympus.yaml."


def _usual_places() -> Iterator[str]:
    for adapter in adapters():
        yield f"{adapter.project_folder}/"
        yield from _root_configs(adapter.layout)[:1]


def _root_configs(layout: Layout) -> list[str]:
    return [name for name in layout.configs if ("project", name) in layout.places]


def _declares_something(file: PackFile) -> bool:
    return any(adapter.layout.looks_like_agent(file) for adapter in adapters())


def _first(tree: Tree, root: Path, pattern: str) -> Path | None:
    return next(tree.glob(root, pattern.split("/")), None)
