"""Takes into a pack the files outside `.codex` that Codex reads for it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from pytest_olympus.codex.layout import HOME_FOLDER
from pytest_olympus.codex.reader.config import PATH_KEYS
from pytest_olympus.codex.reader.document import read_json, read_toml
from pytest_olympus.codex.reader.places import PROFILE
from pytest_olympus.codex.reader.shape import WINDOWS_COMMAND_KEYS
from pytest_olympus.errors import InputError
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.tree import Tree

# A hook's script is often written as "$(git rev-parse --show-toplevel)/hooks/check.py".
_WORD = re.compile(r"""[^\s"'();&|=]+""")


def pull_codex_references(tree: Tree) -> None:
    for name in ("AGENTS.md", "AGENTS.override.md"):
        tree.pull("project", name, "codex")
    configs = [
        tree.get(scope, f"{HOME_FOLDER}/{name}")
        for scope in ("home", "project")
        for name in ("config.toml", "hooks.json")
    ]
    configs += [file for file in tree.files.values() if file.scope == "home" and PROFILE.fullmatch(file.dest)]
    for config in filter(None, configs):
        for key, text in _texts(_parsed(config)):
            if key in ("config_file", *PATH_KEYS):
                if place := tree.locate(text, config.scope, posixpath.dirname(config.dest)):
                    tree.pull(*place, "codex")
            elif key == "project_doc_fallback_filenames" and text.strip("./"):
                tree.pull("project", text, "codex")
            elif key in ("command", "args", *WINDOWS_COMMAND_KEYS):
                words = _WORD.findall(text.replace("\\", "/") if key in WINDOWS_COMMAND_KEYS else text)
                tree.pull_scripts([text, *(word.lstrip("/") for word in words)], "", "codex")


def _parsed(config: PackFile) -> object:
    read = read_toml if config.dest.endswith(".toml") else read_json
    try:
        return read(config).data
    except InputError:
        return None


def _texts(document: Any) -> Iterator[tuple[str, str]]:
    """Each string, with the nearest key above it."""
    pending = [("", document)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, str):
            yield key, value
        elif isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += ((key, item) for item in value)
