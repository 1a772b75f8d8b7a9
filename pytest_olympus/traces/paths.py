"""The files that a tool call writes, named the same way on every platform."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

_PATCHED = re.compile(r"^[ \t]*\*\*\* (?:Add File|Update File|Delete File|Move to): *(\S.*)$", re.MULTILINE)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def patched(patch: str) -> list[str]:
    """The files named in a patch of the form that both runtimes use. A move names both ends."""
    return [name.strip() for name in _PATCHED.findall(patch)]


def is_outside(path: str) -> bool:
    """Whether a path from `in_project` lies outside the project."""
    return bool(_ABSOLUTE.match(path)) or path.partition("/")[0] == ".."


def in_project(paths: Iterable[str], project: str = "") -> tuple[str, ...]:
    """Each path without `..`, with forward slashes, and relative to `project` if it lies inside."""
    base = posixpath.normpath(project.replace("\\", "/")).rstrip("/") + "/"
    slashed = (path.replace("\\", "/") for path in paths)
    whole = (posixpath.normpath(path if _ABSOLUTE.match(path) else base + path) for path in slashed)
    return tuple(dict.fromkeys(f"{path}/".removeprefix(base).removesuffix("/") or "." for path in whole))
