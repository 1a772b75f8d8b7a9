"""Follows the paths in a part's text. Only a path into a folder that the pack ships can be missing."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator

from pytest_olympus.adapters import adapters
from pytest_olympus.pack.files import PackFile, Scope
from pytest_olympus.pack.references.model import Part, matches_near
from pytest_olympus.pack.tree import Tree

Place = tuple[Scope, str]

_PATH = re.compile(r"(?<![\w./~$}>*\\:-])(?:~/|\$\{?\w++\}?/|\{\w++\}/|<[\w -]{1,30}>/)?[\w.-]++(?:/[\w.-]++)*+")
_ENDING = re.compile(r"\.[a-z]")
_FILE_NAME = re.compile(r"\w\.[a-z][a-z0-9]{0,5}$")
_HOME = re.compile(r"(?:~|\$\{?HOME\}?)/")
_SKILL_FOLDER = re.compile(r"[$<{][^/]*(?:skill|basedir)[^/]*/", re.IGNORECASE)
_SKILL_MATERIAL = ("references", "reference")


def config_folders() -> list[Place]:
    folders: list[Place] = []
    for adapter in adapters():
        folders += [("project", adapter.project_folder), ("home", adapter.home_folder)]
    return folders


def paths_in(text: str) -> Iterator[tuple[str, int]]:
    """Each word that has the form of a file's path, with its position. One that goes on as a pattern is left out."""
    for match in matches_near(text, _ENDING, _PATH):
        path = match[0].rstrip(".")
        if "." in path and _FILE_NAME.search(path) and not text.startswith(("{", "$", "*", "/"), match.end()):
            yield path, match.start()


class Paths:
    """With `is_whole`, no build, installer or mapping can bring the user a folder that the tree lacks."""

    def __init__(self, tree: Tree, *, is_whole: bool) -> None:
        self._tree, self._is_whole = tree, is_whole
        self._roots = [*config_folders(), ("project", ".agents"), ("home", ".agents")]
        self._folders: set[Place] = set()
        for scope, dest in tree.files:
            while (dest := posixpath.dirname(dest)) and (scope, dest) not in self._folders:
                self._folders.add((scope, dest))
        self._twins: dict[Place, Place] = {("project", ".agents"): ("home", ".agents")}
        self._variables: dict[str, str] = {}
        for adapter in adapters():
            self._twins["project", adapter.project_folder] = ("home", adapter.home_folder)
            for variable, below in adapter.layout.home_overrides.items():
                self._variables[posixpath.join(variable, below, "")] = adapter.home_folder
        self._twins |= {home: project for project, home in self._twins.items()}

    def find(self, path: str, source: PackFile) -> PackFile | None:
        """A pack may be installed in either scope, and a relative path may start at any folder above its file."""
        places = self._in_config_folder(path)
        if not places:
            relative, folder = self._relative(path), source.dest
            while folder:
                folder = posixpath.dirname(folder)
                places.append((source.scope, posixpath.normpath(posixpath.join(folder, relative))))
        for place in places:
            if file := self._tree.get(*place):
                return file
        return None

    def is_owed(self, path: str, part: Part, before: str) -> bool:
        """Whether a path that leads to no file of the pack should. `before` is the text that precedes it."""
        places = self._in_config_folder(path)
        if not places:
            return self._is_owed_by_skill(path, part, before)
        if any(place in self._folders for place in places):
            return False
        for scope, dest in places:
            root = self._root_of(scope, dest)
            first, _, rest = dest.removeprefix(f"{root}/").partition("/")
            if rest and (scope, f"{root}/{first}") in self._folders:
                return True
        is_demanded = before.endswith("@") or "!`" in before or path.endswith((".sh", ".py", ".js", ".mjs", ".ts"))
        return self._is_whole and is_demanded and places[0][0] == part.source.scope

    def _is_owed_by_skill(self, path: str, part: Part, before: str) -> bool:
        if part.kind != "skill" or not part.source.dest.endswith("/SKILL.md"):
            return False
        relative = posixpath.normpath(self._relative(path))
        if relative.startswith(("$", "~", "{", "<", "..")):
            return False
        first, _, rest = relative.partition("/")
        is_shipped = (part.source.scope, f"{posixpath.dirname(part.source.dest)}/{first}") in self._folders
        is_marked = before.endswith("](") or _SKILL_FOLDER.match(path) is not None
        if not (is_marked or (rest and (is_shipped or first in _SKILL_MATERIAL))):
            return False
        in_project = self._tree.on_disk("project", relative)
        return not (in_project and os.path.exists(in_project))

    def _relative(self, path: str) -> str:
        start = _SKILL_FOLDER.match(path)
        return path[start.end() :] if start else path

    def _in_config_folder(self, path: str) -> list[Place]:
        """The place that a path into a runtime's folder names, and the same place in the other scope."""
        scope: Scope = "project"
        if home := _HOME.match(path):
            scope, path = "home", path[home.end() :]
        elif path.startswith("$"):
            plain = re.sub(r"[${}]", "", path)
            for start, folder in self._variables.items():
                if plain.startswith(start):
                    scope, path = "home", f"{folder}/{plain.removeprefix(start)}"
        dest = posixpath.normpath(path)
        root = self._root_of(scope, dest)
        if root is None:
            return []
        other_scope, other_root = self._twins[scope, root]
        return [(scope, dest), (other_scope, other_root + dest.removeprefix(root))]

    def _root_of(self, scope: Scope, dest: str) -> str | None:
        for within, root in self._roots:
            if within == scope and dest.startswith(f"{root}/"):
                return root
        return None
