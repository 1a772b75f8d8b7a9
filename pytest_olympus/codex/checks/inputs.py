"""What the check of one part depends on."""

from __future__ import annotations

from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.part_inputs import agent_inputs, part_inputs


def of_role(pack: Pack, scope: str, name: str) -> list[str]:
    """A profile can give the role a file of its own."""
    files = {part.source.name for part in pack.readings["codex"].parts if (part.kind, part.name) == ("agent", name)}
    if pack.codex and name in pack.codex.roles:
        files.add(pack.codex.roles[name].file)
    return agent_inputs(pack, name, files)


def of_skill(pack: Pack, scope: str, name: str) -> list[str]:
    return part_inputs(pack, [skill.file for skill in pack.codex_skills if skill.id == name])
