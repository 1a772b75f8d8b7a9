"""OpenCode's session exports, as shared trace code asks about them."""

from __future__ import annotations

from pathlib import Path

from pytest_olympus.opencode.traces.read import read_export_files
from pytest_olympus.pack.model import Pack
from pytest_olympus.traces.model import Family

KIND = "exports"
SUFFIX = ".json"


def lie_in(folder: Path) -> bool:
    return any(folder.glob("*.json"))


def read(path: Path, root: str | None) -> Family:
    exports = sorted(path.glob("*.json"), key=str) if path.is_dir() else [path]
    return read_export_files(exports, root, path)


def roles(pack: Pack, root: str | None) -> set[str]:
    return set(pack.opencode.roster if pack.opencode else ())


def may_have_more_roles(pack: Pack) -> bool:
    return pack.opencode is not None and any(plugin.server for plugin in pack.opencode.plugins)
