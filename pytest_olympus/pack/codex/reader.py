"""Reads a pack's Codex files. A broken file is a finding, never an exception."""

from __future__ import annotations

from collections.abc import Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.pack.codex.config import read_config
from pytest_olympus.pack.codex.hooks import read_hooks
from pytest_olympus.pack.codex.instructions import read_instructions
from pytest_olympus.pack.codex.model import CodexPack
from pytest_olympus.pack.codex.places import CONFIG, FOLDER, HOOKS, ROLES, Places
from pytest_olympus.pack.codex.roles import read_roles
from pytest_olympus.pack.files import PackFile

_OWN = (CONFIG, HOOKS, f"{ROLES}/", f"{FOLDER}/rules/", f"{FOLDER}/AGENTS.")


def read_codex(files: Sequence[PackFile]) -> CodexPack | None:
    """None if the files hold nothing for Codex. A project's AGENTS.md alone does not make a Codex pack."""
    places = Places(files)
    if not any(file.dest.startswith(_OWN) for file in files):
        return None
    findings: list[Finding] = []
    config = read_config(places, findings)
    roles = read_roles(places, config, findings)
    hooks = read_hooks(places, config, findings)
    instructions = tuple(read_instructions(places, config, findings))
    declared = [
        *(file.name for file in files if file.dest in (CONFIG, HOOKS)),
        *(role.file for role in roles.values()),
        *(each.file.name for each in instructions),
        *(finding.file for finding in findings if finding.file),
    ]
    return CodexPack(roles, config, hooks, instructions, tuple(sorted(set(declared))), tuple(dict.fromkeys(findings)))
