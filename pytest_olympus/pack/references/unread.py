"""Every file in a config folder is read by a runtime, or referred to by a file that is.

Any mention counts, of a file or of its folder: a file that is in use must never be called unread.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator

from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.references.model import text_of
from pytest_olympus.pack.references.paths import config_folders
from pytest_olympus.pack.tree import Tree

_WORD = re.compile(r"[\w./-]++")
_QUOTED_WORD = re.compile(r"""["'`]([\w.-]++)["'`]""")
_PYTHON_IMPORT = re.compile(r"^ *+(?:from|import) .*", re.MULTILINE)
_CODE = re.compile(r"\.(?:[cm]?[jt]sx?|py|sh|ps1)$")
# What people and development tools read, wherever it lies.
_NOT_FOR_A_RUNTIME = re.compile(
    r"(?:^|/)(?:\.|(?:docs?|tests?|__tests__|examples?|evals?)/|(?i:readme|licen[cs]e|changelog)[^/]*$"
    r"|(?!AGENTS|SKILL)[A-Z_-]+(?:\.md|\.txt)?$|(?:package|package-lock|[jt]sconfig)\.json$|olympus\.yaml$)"
    r"|\.(?:lockb?|example|sample|png|jpe?g|gif|svg)$|\.(?:test|spec|d|schema)\.\w+$"
)
_PROSE = (".md", ".txt", ".prompt")


def unread_files(setup: Setup, tree: Tree, read: Collection[str | None], has_plugins: bool) -> Iterator[Finding]:
    """`read` names files and whole folders. A folder of which nothing is read gets one warning."""
    inner_paths = _in_config_folders(tree)
    starts = [file for file in tree.files.values() if _is_within(file.name, read)]
    waiting = dict(inner_paths)
    for file in starts:
        waiting.pop(file, None)
    waiting = {file: path for file, path in waiting.items() if not _NOT_FOR_A_RUNTIME.search(path)}
    if not waiting:
        return
    unread = _never_mentioned(waiting, starts)
    is_repository = setup.config.layout != "project" and setup.config.root == "."
    in_use: set[str] = set()
    for file, path in inner_paths.items():
        if file not in unread and not _NOT_FOR_A_RUNTIME.search(path):
            in_use.update(_folders_above(path))
    groups: dict[str, list[PackFile]] = {}
    for file, path in unread.items():
        # A plugin from a registry may read a file of settings, and a repository has tools of its own.
        if not path.endswith(_PROSE) and (is_repository or (has_plugins and "/" not in path)):
            continue
        unused_folders = [folder for folder in _folders_above(path) if folder not in in_use]
        groups.setdefault(unused_folders[0] if unused_folders else posixpath.dirname(path), []).append(file)
    for folder, files in groups.items():
        yield from _warnings(folder, files)


def _warnings(folder: str, files: list[PackFile]) -> Iterator[Finding]:
    if folder and len(files) > 1:
        others = f"{len(files) - 1} more in {folder}/"
        message = f"no runtime reads this file or {others}, and no file that is read names them"
        yield codes.FILE_UNREAD.warning(message, files[0].name)
        return
    for file in files:
        yield codes.FILE_UNREAD.warning("no runtime reads this file, and no file that is read names it", file.name)


def _in_config_folders(tree: Tree) -> dict[PackFile, str]:
    """Each file, with its path within the folder."""
    paths = {}
    for scope, folder in config_folders():
        for file in tree.under(scope, folder):
            paths[file] = file.dest.removeprefix(f"{folder}/")
    return paths


def _is_within(name: str, read: Collection[str | None]) -> bool:
    """A SKILL.md at the top makes the whole source one skill."""
    return name in read or "SKILL.md" in read or any(folder in read for folder in _folders_above(name))


def _folders_above(path: str) -> list[str]:
    """The outermost first."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts))]


def _never_mentioned(files: dict[PackFile, str], starts: list[PackFile]) -> dict[PackFile, str]:
    by_word: dict[str, list[PackFile]] = {}
    for file, path in files.items():
        for word in _words_for(path):
            by_word.setdefault(word, []).append(file)
    left, pending = dict(files), list(starts)
    while pending and left:
        for word in _words_in(pending.pop()):
            for file in by_word.pop(word, ()):
                if left.pop(file, None):
                    pending.append(file)
    return left


def _words_for(path: str) -> Iterator[str]:
    """A file's name, and with a slash before them its name without the ending and the name of each folder above."""
    *folders, name = path.split("/")
    yield name
    for word in (*folders, posixpath.splitext(name)[0]):
        yield f"/{word}"


def _words_in(file: PackFile) -> set[str]:
    """The last name of each path in a file. Code builds paths from pieces, so there each quoted word is one."""
    text = text_of(file)
    if "\0" in text:
        return set()
    words = set()
    pathlike = " ".join({chunk for chunk in text.split() if "/" in chunk or "." in chunk})
    for word in set(_WORD.findall(pathlike)):
        name = word.rstrip("./").rpartition("/")[2]
        words.add(name)
        if "/" in word:
            words.add(f"/{name}")
    if _CODE.search(file.dest):
        # TypeScript imports a .ts file as .js.
        words.update([f"/{posixpath.splitext(word)[0].lstrip('/')}" for word in words if word.endswith("js")])
        words.update(f"/{word}" for word in _QUOTED_WORD.findall(text))
    if file.dest.endswith(".py"):
        for statement in _PYTHON_IMPORT.findall(text):
            words.update(f"/{word}" for word in re.findall(r"\w+", statement))
    return words
