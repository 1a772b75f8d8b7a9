"""The parts of a pack that need the network, which `external` decides about."""

from __future__ import annotations

from pytest_olympus.codex.reader import subjects
from pytest_olympus.codex.reader.config import layered
from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.pack.model import Pack

_KINDS = {"mcp_servers": "mcp", "plugins": "plugin"}


def external_parts(pack: Pack) -> list[str]:
    parts = [f"{part.kind} {part.name}" for part in pack.opencode.external] if pack.opencode else []
    if pack.codex:
        layers = [pack.codex, *(CodexPack(config=layered([profile])) for profile in pack.codex.profiles.values())]
        parts += [f"{_KINDS[key]} {name}" for layer in layers for key, name in subjects.external_parts(layer)]
    return list(dict.fromkeys(parts))
