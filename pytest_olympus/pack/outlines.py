"""What one agent, command or skill shows to the rest of its pack.

That is its outline: the name, description, mode and model by which others find and start it. Its prompt and most of
its rules are not in the outline, so an edit to those can change only the checks of the part itself.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping

from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.skills.model import Skill

Outliner = Callable[[bytes], object]
"""Gives the outline of a file's content. If it cannot read the content, all of that is the outline."""
Outliners = Mapping[str, Outliner]
"""By the name of each file that belongs to one part alone."""

# Beside a SKILL.md, such files can be settings of the runtime, or declare more parts.
_SETTINGS = (".yaml", ".yml", ".json", ".jsonc", ".toml")
# A plugin can change what any agent may do, and it may be or import such a file.
_PLUGIN_CODE = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")


def skill_outliners(skills: Iterable[Skill], files: Collection[PackFile]) -> dict[str, Outliner]:
    """A skill shows its frontmatter. Its text, pages and scripts are its own, unless they are also read elsewhere."""
    outliners: dict[str, Outliner] = {skill.file: _frontmatter for skill in skills}
    sources = {posixpath.dirname(name) for name in outliners}
    dests = {posixpath.dirname(file.dest) for file in files if file.name in outliners}
    own, shared = set(), set()
    for file in files:
        is_in_a_skill = _lies_in(sources, file.name) and _lies_in(dests, file.dest)
        if is_in_a_skill and not file.name.endswith((*_SETTINGS, *_PLUGIN_CODE, "/SKILL.md")):
            own.add(file.name)
        else:
            shared.add(file.name)
    return outliners | dict.fromkeys(own - shared, _nothing)


def _lies_in(folders: set[str], name: str) -> bool:
    folder = posixpath.dirname(name)
    while folder.strip("/"):
        if folder in folders:
            return True
        folder = posixpath.dirname(folder)
    return False


def _frontmatter(content: bytes) -> object:
    return content.partition(b"\n---")[0]


def _nothing(_content: bytes) -> object:
    return None
