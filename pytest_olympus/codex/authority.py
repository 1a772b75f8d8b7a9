"""Codex's rows of the report's matrix. A role has no permission rules, so they show its model alone."""

from __future__ import annotations

from pytest_olympus.evidence.record import Authority
from pytest_olympus.pack.model import Pack
from pytest_olympus.terminal_text import printable


def rows(pack: Pack) -> list[Authority]:
    found = []
    for role in pack.codex.roles.values() if pack.codex else ():
        route = "#".join(filter(None, (role.model, role.effort)))
        found.append(Authority("codex", printable(role.name), "subagent", printable(route) or None))
    return found


def remarks(pack: Pack, agent: str, action: str, resource: str) -> list[str]:
    return []
