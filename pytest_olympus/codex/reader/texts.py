"""The text that Codex sends to the model. It fills in nothing on the way."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from pytest_olympus.codex.reader import codes
from pytest_olympus.codex.reader.model import CodexPack, Role
from pytest_olympus.codex.reader.places import FOLDER, SCOPES
from pytest_olympus.findings import Finding
from pytest_olympus.pack.references.model import Part, text_of
from pytest_olympus.pack.references.paths import paths_in
from pytest_olympus.pack.skills.model import Skill
from pytest_olympus.pack.tree import Tree

BUILT_IN_ROLES = ("default", "explorer", "worker")
_BUILT_IN_SKILLS = ("imagegen", "openai-docs", "plugin-creator", "skill-creator", "skill-installer")


def parts(model: CodexPack, skills: Sequence[Skill]) -> list[Part]:
    found = [Part("skill", skill.id, skill.source, text_of(skill.source)) for skill in skills]
    for role in _roles(model):
        if role.document and role.instructions:
            found.append(Part("agent", role.name, role.document.file, role.instructions))
    for each in model.instructions:
        found.append(Part("instructions", each.file.name, each.file, each.text))
    return found


def names(model: CodexPack, skills: Sequence[Skill]) -> dict[tuple[str, str], tuple[str, ...]]:
    found: dict[tuple[str, str], tuple[str, ...]] = {("agent", name): () for name in BUILT_IN_ROLES}
    found |= {("skill", name): () for name in _BUILT_IN_SKILLS}
    found |= {("agent", role.name): (role.file,) for role in _roles(model)}
    found |= {("skill", skill.id): (skill.file,) for skill in skills}
    return found


def retired_prompts(tree: Tree) -> Iterator[Finding]:
    """A file there that a config, a role, a skill or a script names is in use, and was never a slash command."""
    prompts = [file for scope in SCOPES for file in tree.under(scope, f"{FOLDER}/prompts")]
    if not prompts:
        return
    named: set[str] = set()
    for file in tree.files.values():
        if file.dest.endswith((".toml", ".json", ".py", ".js", ".mjs", ".sh", "/SKILL.md")):
            named.update(posixpath.basename(path) for path, _ in paths_in(text_of(file)))
    for file in prompts:
        name = posixpath.basename(file.dest)
        if name.endswith(".md") and name != "README.md" and name not in named:
            message = "Codex no longer reads a prompts folder. Make this a skill: .agents/skills/NAME/SKILL.md"
            yield codes.FILE_UNREAD.warning(message, file.name)


def _roles(model: CodexPack) -> Iterator[Role]:
    yield from model.roles.values()
    for profile in model.profiles.values():
        yield from profile.roles.values()
