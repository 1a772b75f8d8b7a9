"""OpenCode's session exports, as shared trace code asks about them."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

import msgspec

from pytest_olympus.formats.documents import read_text
from pytest_olympus.opencode.traces.read import read_export_files
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.dialect import RESPONSE_ID
from pytest_olympus.traces.lineage import MAX_FILE_BYTES
from pytest_olympus.traces.model import Family
from pytest_olympus.traces.records import Declared

KIND = "exports"
SUFFIX = ".json"


def lie_in(folder: Path) -> bool:
    return any(folder.glob("*.json"))


def read(path: Path, root: str | None) -> Family:
    return read_export_files(_files(path), root, path)


def was_scripted(path: Path, sessions: Collection[str]) -> bool:
    """An export names the pack's own provider even then, but it keeps the id that the model gave to each reply."""
    for file in _files(path):
        export = msgspec.json.decode(read_text(file, MAX_FILE_BYTES))
        export = export.get("data") or export
        if export["info"]["id"] not in sessions:
            continue
        for message in export["messages"]:
            native = message.get("native")
            if isinstance(native, dict) and native.get("responseId") == RESPONSE_ID:
                return True
    return False


def _files(path: Path) -> list[Path]:
    return sorted(path.glob("*.json"), key=str) if path.is_dir() else [path]


def roles(pack: Pack, root: str | None) -> set[str]:
    return set(pack.opencode.roster if pack.opencode else ())


def may_have_more_roles(pack: Pack) -> bool:
    return pack.opencode is not None and any(plugin.server for plugin in pack.opencode.plugins)


def declared(pack: Pack, role: str, is_root: bool) -> list[Declared] | None:
    """A command's own model beats its agent's, and an export does not show which command ran."""
    if pack.opencode is None or role not in pack.opencode.roster:
        return None
    agent = pack.opencode.roster[role]
    found = [Declared(agent.model, agent.variant)]
    for command in pack.opencode.commands.values():
        if command.model and (command.agent == role or (command.agent is None and is_root)):
            found.append(Declared(command.model, command.variant or "default", only_with=f"/{command.name}"))
    return found
