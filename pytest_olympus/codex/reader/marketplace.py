"""A marketplace of Codex plugins, and what one plugin declares."""

from __future__ import annotations

import json
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import read_text, value_at
from pytest_olympus.pack.config.setup import Setup

MARKETPLACE = ".agents/plugins/marketplace.json"
MANIFEST = ".codex-plugin/plugin.json"
_MANIFESTS = (MANIFEST, ".claude-plugin/plugin.json")
_REMOTE = re.compile(r"\w+://|git@|[\w.-]+/[\w.-]+$")


class Entry(NamedTuple):
    """A plugin on offer. `folder` is where its files lie in the marketplace, and None if they must be fetched."""

    name: str
    folder: str | None
    line: int | None = None


def marketplace_folder(setup: Setup) -> str:
    """Relative to the source."""
    folder = posixpath.normpath(setup.config.marketplace or ".")
    is_there = any((setup.source / folder / name).is_file() for name in (MARKETPLACE, MANIFEST))
    if folder.startswith(("..", "/")) or not is_there:
        problem = f"marketplace: the source has neither {MARKETPLACE} nor {MANIFEST} in {folder!r}"
        raise InputError(problem, setup.file, setup.place("marketplace")[1])
    return folder


def entries(root: Path) -> list[Entry]:
    """The plugins that users can install. A folder with no marketplace file is itself one plugin."""
    if not (root / MARKETPLACE).is_file():
        return [Entry(str(json_table(root / MANIFEST).get("name") or "plugin"), ".")]
    listed = json_table(root / MARKETPLACE).get("plugins")
    found = []
    for entry in listed if isinstance(listed, list) else ():
        name = value_at(entry, "name")
        if isinstance(name, str) and value_at(entry, "policy", "installation") != "NOT_AVAILABLE":
            found.append(Entry(name, _folder_of(entry.get("source")), _line_of(name, read_text(root / MARKETPLACE))))
    return found


def skills_on_offer(setup: Setup) -> list[str]:
    """The skill files that users get with a plugin of the pack's marketplace, relative to the source."""
    if not setup.config.marketplace:
        return []
    root = setup.source / marketplace_folder(setup)
    names = []
    for entry in entries(root):
        if entry.folder is not None:
            names += [setup.relative(file) for file in Plugin(root / entry.folder).skill_files()]
    return names


def _folder_of(source: object) -> str | None:
    if not isinstance(source, dict):
        return posixpath.normpath(str(source))
    url = str(source.get("url", ""))
    if source.get("source") == "npm" or (not url.startswith(".") and _REMOTE.match(url)):
        return None
    return posixpath.normpath(posixpath.join(url, str(source.get("path", ""))))


def _line_of(name: str, text: str) -> int:
    position = text.find(json.dumps(name), max(0, text.find('"plugins"')))
    return text.count("\n", 0, max(0, position)) + 1


def json_table(path: Path) -> dict[str, Any]:
    """Empty for a file that is missing or broken. Codex itself says what is wrong with it."""
    try:
        data = json.loads(read_text(path))
    except (InputError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


@dataclass(frozen=True)
class Plugin:
    """Each kind of part lies where the manifest says, or else in its usual place."""

    folder: Path

    @cached_property
    def manifest_file(self) -> Path:
        found = (self.folder / name for name in _MANIFESTS if (self.folder / name).is_file())
        return next(found, self.folder / MANIFEST)

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return json_table(self.manifest_file)

    def missing_paths(self) -> list[tuple[str, str]]:
        """Each key of the manifest that names a path which the plugin lacks, with that path."""
        missing = []
        for key in ("skills", "hooks", "mcpServers", "apps"):
            for path in self._values(key, None):
                if isinstance(path, str) and not (self.folder / path).exists():
                    missing.append((key, path))
        return missing

    def skill_files(self) -> list[Path]:
        found: list[Path] = []
        for path in self._values("skills", "skills"):
            if isinstance(path, str) and ".." not in Path(path).parts and not Path(path).is_absolute():
                found += sorted((self.folder / path).glob("*/SKILL.md"))
        return found

    def links_in_skills(self) -> list[Path]:
        """Each skill's folder that is a link, and each link within the others."""
        links = []
        for file in self.skill_files():
            if file.parent.is_symlink():
                links.append(file.parent)
            else:
                links += sorted(path for path in file.parent.rglob("*") if path.is_symlink())
        return links

    def default_prompts(self) -> list[object]:
        prompts = value_at(self.manifest, "interface", "defaultPrompt") or []
        return prompts if isinstance(prompts, list) else [prompts]

    def hook_files(self) -> dict[Path, dict[str, Any]]:
        """A file that cannot be parsed is there too, empty."""
        return self._tables("hooks", "hooks/hooks.json")

    def mcp_files(self) -> dict[Path, dict[str, Any]]:
        return self._tables("mcpServers", ".mcp.json")

    def _tables(self, key: str, usual: str) -> dict[Path, dict[str, Any]]:
        tables = {}
        for value in self._values(key, usual):
            if isinstance(value, dict) and value:
                tables[self.manifest_file] = value
            elif isinstance(value, str) and (self.folder / value).is_file():
                tables[self.folder / value] = json_table(self.folder / value)
        return tables

    def _values(self, key: str, usual: str | None) -> list[object]:
        value = self.manifest.get(key, usual)
        return value if isinstance(value, list) else [value]
