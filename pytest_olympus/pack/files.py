"""A pack's files, and where the runtimes read each of them."""

from __future__ import annotations

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Scope = Literal["project", "home"]
Runtime = Literal["opencode", "codex"]

OPENCODE_HOME = ".config/opencode"
CODEX_HOME = ".codex"


@dataclass(frozen=True)
class PackFile:
    """`name` is how findings call it, and `dest` is where it is read, relative to the project or the home.

    `path` is not resolved, so that a symlink can be told from a file.
    """

    name: str
    path: Path
    scope: Scope
    dest: str
    runtime: Runtime | Literal["both"]

    def place(self, project: Path, home: Path) -> Path:
        """Copy the file to where it is read, and return that path. Nothing placed leads back to the source."""
        placed = (project if self.scope == "project" else home) / self.dest
        placed.parent.mkdir(parents=True, exist_ok=True)
        placed.unlink(missing_ok=True)
        if self.runtime != "opencode" and self.path.is_symlink():
            # Codex 0.177 treats a linked role or SKILL.md unlike a plain one, so the copy must be a link too.
            content = placed.with_name(f".{placed.name}.linked")
            shutil.copy(self.path, content)
            placed.symlink_to(content.name)
        else:
            shutil.copy(self.path, placed)
        return placed
