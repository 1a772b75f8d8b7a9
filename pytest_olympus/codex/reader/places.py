"""A pack's files by the place at which Codex looks for them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from pytest_olympus.pack.files import PackFile, Scope

Destination = tuple[Scope, str]

SCOPES: tuple[Scope, ...] = ("home", "project")
"""From the lower layer to the higher."""

FOLDER = ".codex"
CONFIG = f"{FOLDER}/config.toml"
PROFILE = re.compile(r"\.codex/([^/]+)\.config\.toml")
HOOKS = f"{FOLDER}/hooks.json"
ROLES = f"{FOLDER}/agents"
RULES = f"{FOLDER}/rules"


class Places:
    def __init__(self, files: Iterable[PackFile]) -> None:
        self._files = {(file.scope, file.dest): file for file in files}

    def get(self, scope: Scope, dest: str) -> PackFile | None:
        return self._files.get((scope, dest))

    def under(self, scope: Scope, folder: str) -> list[PackFile]:
        """The files below a folder in Codex's order, which compares paths folder by folder."""
        found = (file for file in self._files.values() if file.scope == scope and file.dest.startswith(f"{folder}/"))
        return sorted(found, key=lambda file: file.dest.split("/"))

    def resolve(self, config: PackFile, path: str) -> Destination | None:
        """Where a path in a config.toml leads, or None if that is outside the project and the home."""
        if path.startswith("~/"):
            return "home", posixpath.normpath(path[2:])
        if Path(path).is_absolute():
            top = config.path.parent.parent
            if not (config.path.match(CONFIG) and Path(path).is_relative_to(top)):
                return None
            path = f"../{Path(path).relative_to(top).as_posix()}"
        dest = posixpath.normpath(posixpath.join(FOLDER, path))
        return None if ".." in PurePosixPath(dest).parts else (config.scope, dest)
