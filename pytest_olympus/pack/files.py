"""A pack's files, and where the runtimes read each of them."""

from __future__ import annotations

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pytest_olympus.adapters import adapter_for

Scope = Literal["project", "home"]

SHARED = "both"
"""Stands for a runtime's name where several runtimes read a file."""
SHARED_SKILLS = ".agents/skills"
"""The folder of skills that belongs to no one runtime."""

_FRONTMATTER = re.compile(rb"\A\W*---\s.*^(?:description|mode|agent):", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class PackFile:
    """`name` is how findings call it, and `dest` is where it is read, relative to the project or the home.

    `path` is not resolved, so that a symlink can be told from a file. `runtimes` names those that may read it.
    """

    name: str
    path: Path
    scope: Scope
    dest: str
    runtimes: frozenset[str]

    @property
    def runtime(self) -> str:
        """The one runtime that reads it, or else `SHARED`."""
        return next(iter(self.runtimes)) if len(self.runtimes) == 1 else SHARED

    def destination(self, project: Path, home: Path) -> Path:
        """Where the file is read."""
        return (project if self.scope == "project" else home) / self.dest

    def place(self, project: Path, home: Path) -> Path:
        """Copy the file to where it is read, and return that path. Nothing placed leads back to the source."""
        placed = self.destination(project, home)
        placed.parent.mkdir(parents=True, exist_ok=True)
        placed.unlink(missing_ok=True)
        if self.path.is_symlink() and any(adapter_for(name).layout.notices_links for name in self.runtimes):
            content = placed.with_name(f".{placed.name}.linked")
            shutil.copy(self.path, content)
            placed.symlink_to(content.name)
        else:
            shutil.copy(self.path, placed)
        return placed


def starts_like_an_agent(file: PackFile) -> bool:
    return _FRONTMATTER.search(head(file)) is not None


def head(file: PackFile) -> bytes:
    try:
        with file.path.open("rb") as stream:
            return stream.read(4096)
    except OSError:
        return b""
