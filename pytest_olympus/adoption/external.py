"""The parts of a pack that need the network, which `external` decides about."""

from __future__ import annotations

from pytest_olympus.pack.codex.subjects import is_external
from pytest_olympus.pack.model import Pack


def external_parts(pack: Pack) -> list[str]:
    parts = [f"{part.kind} {part.name}" for part in pack.opencode.external] if pack.opencode else []
    if pack.codex:
        config = pack.codex.config
        parts += [
            f"mcp {name}" for name in config.enabled("mcp_servers") if is_external(config.get("mcp_servers", name))
        ]
        parts += [f"plugin {name}" for name in config.enabled("plugins")]
    return list(dict.fromkeys(parts))
