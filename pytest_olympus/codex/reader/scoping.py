"""Which of a pack's Codex declarations an install in one scope must carry."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pytest_olympus.codex.reader.config import layered
from pytest_olympus.codex.reader.model import CodexPack

if TYPE_CHECKING:
    from pytest_olympus.pack.config.installer import InstallScope
    from pytest_olympus.pack.model import Pack


def owed_in(pack: Pack, scope: InstallScope) -> CodexPack:
    """Every install must carry the roles. Any other file is owed only by an install in that file's own scope."""
    codex = pack.codex or CodexPack()
    if not pack.setup.config.installer:
        return codex
    own = "home" if scope == "global" else "project"
    names = {file.name for file in pack.files if file.scope == own}
    return replace(
        codex,
        findings=tuple(each for each in codex.findings if each.file in names or each.code.startswith("codex-role-")),
        config=layered(each for each in codex.config.documents if each.file.scope == own),
        profiles=codex.profiles if own == "home" else {},
        hooks=tuple(each for each in codex.hooks if each.file.scope == own),
        rules=tuple(file for file in codex.rules if file.scope == own),
        # A project's AGENTS.md is as often about the pack's own repository.
        instructions=tuple(e for e in codex.instructions if e.file.scope == own and e.file.dest != "AGENTS.md"),
    )
