"""Tells an author whose files are not where they were looked for which key of olympus.yaml to set."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader.strays import head, starts_like_an_agent
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.tree import Tree

_GLOBAL_FOLDERS = (
    (
        "opencode-home",
        ("opencode.json", "opencode.jsonc", "config.json"),
        ("agent", "agents", "command", "commands"),
        ".md",
    ),
    ("codex-home", ("config.toml",), ("agents",), ".toml"),
)
_ELSEWHERE = {
    "skills/*/SKILL.md": 'files: {"skills/*": .agents/skills}',
    "agents/*.toml": 'files: {"agents/*.toml": .codex/agents}',
    "agents/*.md": 'files: {"agents/**/*.md": .opencode/agents}',
    "agent/*.md": 'files: {"agent/**/*.md": .opencode/agents}',
}


def unread_beside_config(setup: Setup, tree: Tree) -> Iterator[Finding]:
    """Agents and commands in a project's root, unless the pack has files of those names where they do load."""
    root, scout = tree.mounts[0].folder, Tree([], tree.name, tree.boundary)
    if setup.config.layout != "project":
        return
    taken = {file.path for file in tree.files.values()}
    names = {PurePosixPath(file.dest).name for file in tree.files.values()}
    for layout, configs, folders, suffix in _GLOBAL_FOLDERS:
        config = next((root / name for name in configs if os.path.isfile(root / name)), None)
        unread = [
            path
            for folder in (folders if config else ())
            for path, dest in scout.walk(root / folder, folder)
            if path.suffix == suffix and path not in taken and path.name not in names
            if suffix == ".toml" or starts_like_an_agent(PackFile(dest, path, "project", dest, "opencode"))
        ]
        if config and unread and (config.name != "config.json" or not tree.files):
            message = (
                f"{len(unread)} agent or command file(s) beside this config, such as {tree.name(unread[0])}, are not "
                f"read in a project. If this folder is the global config folder, set `layout: {layout}` in olympus.yaml"
            )
            yield codes.LAYOUT_UNREAD.error(message, tree.name(config))


def misnamed_config(tree: Tree) -> Iterator[Finding]:
    """Only a warning, since an installer may be what gives the file its name."""
    taken = {file.path for file in tree.files.values()}
    for name in (".opencode.json", ".opencode.jsonc", "opencode.yaml", "opencode.yml"):
        if (path := tree.on_disk("project", name)) and os.path.isfile(path) and path not in taken:
            message = "OpenCode reads only opencode.json and opencode.jsonc. Rename this, or map it with `files`"
            yield codes.FILE_UNREAD.warning(message, tree.name(path))


def mapped_in_vain(setup: Setup, tree: Tree, read: Collection[str | None]) -> Iterator[Finding]:
    """Globs of `files` that send agents, roles or skills to where no runtime looks. `read` is all that was judged."""
    for pattern, files in tree.mapped.items():
        if any(file.name in read or posixpath.dirname(file.name) in read for file in files):
            continue
        if files and (all(map(_declares_something, files)) or any(f.dest.endswith("/SKILL.md") for f in files)):
            message = f"no runtime reads {files[0].dest}. Map it to .opencode/agents, .codex/agents or .agents/skills"
            yield codes.FILES_ENTRY.error(message, *setup.place("files", pattern))


def no_pack_message(setup: Setup, tree: Tree) -> str:
    root, scout = tree.mounts[0].folder, Tree([], tree.name, tree.boundary)
    if setup.config.files or setup.config.layout != "project":
        return f"No pack in {root}: `root`, `layout` and `files` in olympus.yaml lead to no file."
    message = f"No pack in {root}: it has no .opencode/, opencode.json, .codex/ or .agents/skills/."
    for pattern in (f"{depth}/{name}" for depth in ("*", "*/*") for name in (".opencode", ".codex", "opencode.json*")):
        if found := _first(scout, root, pattern):
            return f"{message} If the pack is in {tree.name(found.parent)}, set `root` to that in olympus.yaml."
    for pattern, setting in _ELSEWHERE.items():
        if _first(scout, root, pattern):
            return f"{message} To judge {pattern}, put `{setting}` in olympus.yaml."
    return f"{message} Give its folder with --olympus-source, or set `root`, `layout` or `files` in olympus.yaml."


def _declares_something(file: PackFile) -> bool:
    return b"developer_instructions" in head(file) if file.dest.endswith(".toml") else starts_like_an_agent(file)


def _first(tree: Tree, root: Path, pattern: str) -> Path | None:
    return next(tree.glob(root, pattern.split("/")), None)
