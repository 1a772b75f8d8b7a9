"""What one agent, command or skill shows to the rest of its pack.

That is its outline: the name, description, mode and model by which others find and start it. Its prompt and most of
its rules are not in the outline, so an edit to those can change only the checks of the part itself.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Mapping

from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.skills.model import Skill

Outliner = Callable[[bytes], object]
"""Gives the outline of a file's content. If it cannot read the content, all of that is the outline."""
Outliners = Mapping[str, Outliner]
"""By the name of each file that belongs to one part alone."""

# Beside a SKILL.md, such files can be settings of the runtime, or declare more parts.
_SETTINGS = (".yaml", ".yml", ".json", ".jsonc", ".toml")


def skill_outliners(skills: Iterable[Skill], files: Iterable[PackFile]) -> dict[str, Outliner]:
    """A skill shows its frontmatter. Its text, pages and scripts are its own."""
    outliners: dict[str, Outliner] = {skill.file: _frontmatter for skill in skills}
    folders = {posixpath.dirname(name) for name in outliners} - {""}
    for file in files:
        if file.name.endswith((*_SETTINGS, "/SKILL.md")):
            continue
        folder = posixpath.dirname(file.name)
        while folder.strip("/") and folder not in folders:
            folder = posixpath.dirname(folder)
        if folder in folders:
            outliners[file.name] = _nothing
    return outliners


def _frontmatter(content: bytes) -> object:
    return content.partition(b"\n---")[0]


def _nothing(_content: bytes) -> object:
    return None
