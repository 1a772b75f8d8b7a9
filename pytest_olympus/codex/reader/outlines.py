"""The outlines of Codex's roles. See `pack.outlines`."""

from __future__ import annotations

from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.errors import InputError
from pytest_olympus.formats.toml import parse_toml
from pytest_olympus.pack.outlines import Outliner

_OWN_KEYS = ("developer_instructions", "sandbox_mode", "approval_policy")


def outliners(model: CodexPack) -> dict[str, Outliner]:
    return {role.document.file.name: _outline for role in model.roles.values() if role.document}


def _outline(content: bytes) -> object:
    try:
        settings = parse_toml(content.decode("utf-8-sig", "replace"))
    except InputError:
        return content
    return [(key, value) for key, value in settings.items() if key not in _OWN_KEYS]
