"""Follows what an installed hook, plugin or skill refers to, and finds the files that stayed behind in the source.

A reference counts only if it leads to a file in the source, so a word that merely looks like a path finds nothing.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pytest_olympus.adapters import adapter_for
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.installers import codes
from pytest_olympus.installers.parts import parts_of
from pytest_olympus.installers.stage import Stage
from pytest_olympus.installers.step import Step

_LARGEST_TEXT = 1 << 20
_JAVASCRIPT = (".ts", ".js", ".mjs", ".cjs", ".mts", ".tsx", ".jsx")
_SCRIPTS = (*_JAVASCRIPT, ".py", ".sh", ".bash", ".ps1", ".rb")
_PATH = re.compile(r"(?<![\w.@/-])/?((?:[\w.@-]+/)*[\w.@-]*\w\.[A-Za-z]\w*)(?![\w/-])")
_COMMENT = re.compile(r"\s*(?:#|//|/?\*)")
_JS_IMPORT = re.compile(r"""(?:\bfrom|\bimport|\brequire)\s*\(?\s*["'](\.\.?/[^"']+)["']""")
_JS_TYPES_ONLY = re.compile(r"\b(?:import|export)\s+type\b[^;'\"]*['\"][^'\"]*['\"]")
_PYTHON_IMPORT = re.compile(r"\s*(?:from\s+\.?([\w.]+)\s+import|import\s+([\w.]+))")
_OWN_FOLDER = re.compile(r"dirname|__file__|import\.meta|BASH_SOURCE|PSScriptRoot|\$\{?\w+[^\s/]*/")


class _Reference(NamedTuple):
    """`name` is relative to the file that has the reference. Unless it `is_sure`, the file may do without it."""

    name: str
    is_sure: bool


class Arrivals:
    """The files that a fresh install wrote, and for each that is a copy of one in the source, its original."""

    def __init__(self, stage: Stage, step: Step) -> None:
        self.source, self.pack = stage.source.folder, stage.read()
        self.parts = parts_of(self.pack).values()
        self.paths = []
        self._link_targets = []
        for change in step.changes:
            if change.after is None or "/.git/" in change.path:
                continue
            if change.after.kind == "file":
                self.paths.append(stage.folder / change.path)
            elif change.after.kind == "link":
                self._link_targets.append(os.path.realpath(stage.folder / change.path))
        self.in_source: dict[str, list[Path]] = defaultdict(list)
        for name, planned in stage.source.plan.items():
            if planned.kind == "file" and not name.startswith(".git/"):
                self.in_source[name.rpartition("/")[2]].append(self.source / name)
        self.originals = {}
        for path in self.paths:
            if original := self._original_of(path):
                self.originals[path] = original

    def name_of(self, original: Path) -> str:
        return original.relative_to(self.source).as_posix()

    def is_linked(self, original: Path) -> bool:
        """Whether the install made a link to it, or to a folder that holds it."""
        return any(original.resolve().is_relative_to(target) for target in self._link_targets)

    def is_in_a_part(self, path: Path) -> bool:
        return any(file.path == path for part in self.parts for file in part.beside)

    def named(self, reference: str) -> Path | None:
        """The installed file whose path ends most like the reference."""
        wanted = Path(reference)
        namesakes = [path for path in self.paths if path.name == wanted.name]
        return max(namesakes, key=lambda path: _common_ending(path, wanted), default=None)

    def _original_of(self, path: Path) -> Path | None:
        """Of its namesakes, the one whose path ends most like its own. It must be a copy, or lie in a like folder."""
        namesakes = [each for each in self.in_source.get(path.name, ()) if each.is_file()]
        namesakes.sort(key=lambda each: (-_common_ending(each, path), len(each.parts)))
        if not namesakes:
            return None
        if _common_ending(namesakes[0], path) > 1:
            return namesakes[0]
        lines = text_of(path).splitlines()
        return next((each for each in namesakes if text_of(each).splitlines() == lines), None)


def text_of(path: Path) -> str:
    with suppress(InputError):
        return read_bytes(path, _LARGEST_TEXT).decode(errors="replace")
    return ""


def missing_needs(arrivals: Arrivals) -> Iterator[Finding]:
    pending = [part.file.path for part in arrivals.parts if part.key.kind in ("skill", "plugin")]
    for runtime in arrivals.pack.readings:
        for command in adapter_for(runtime).installing.hook_commands(arrivals.pack):
            yield from _of_a_hook(command, arrivals, pending)
    seen = set()
    while pending:
        path = pending.pop()
        if path not in seen and path in arrivals.originals:
            seen.add(path)
            yield from _of_a_file(path, arrivals, pending)


def _of_a_hook(command: str, arrivals: Arrivals, pending: list[Path]) -> Iterator[Finding]:
    """The scripts that it names and that did arrive are added to `pending`."""
    if str(arrivals.source) in command:
        return
    for name in _PATH.findall(command):
        if not name.endswith(_SCRIPTS):
            continue
        if arrived := arrivals.named(name):
            pending.append(arrived)
            continue
        namesakes = arrivals.in_source.get(Path(name).name, [])
        if namesakes and not any(map(arrivals.is_linked, namesakes)):
            original = max(namesakes, key=lambda each: _common_ending(each, Path(name)))
            message = "a hook runs this script, but the install leaves it out. Install it too"
            yield codes.INCOMPLETE.error(message, arrivals.name_of(original))


def _of_a_file(path: Path, arrivals: Arrivals, pending: list[Path]) -> Iterator[Finding]:
    """The files that it refers to and that did arrive are added to `pending`."""
    original = arrivals.originals[path]
    reported = set()
    for reference in _references(path):
        beside = Path(os.path.normpath(path.parent / reference.name))
        needed = Path(os.path.normpath(original.parent / reference.name))
        if beside.exists():
            pending.append(beside)
            continue
        is_left_behind = needed.is_relative_to(arrivals.source) and needed.is_file()
        if not reference.is_sure and (arrived := arrivals.named(reference.name)):
            if is_left_behind or "/" in reference.name:
                pending.append(arrived)
        elif is_left_behind and needed not in reported:
            reported.add(needed)
            message = f"{arrivals.name_of(original)} refers to this file, but the install does not put it beside that"
            report = codes.INCOMPLETE.error if reference.is_sure else codes.INCOMPLETE.warning
            yield report(f"{message}. Install it too", arrivals.name_of(needed))


def _references(path: Path) -> Iterator[_Reference]:
    text = text_of(path)
    if path.name == "SKILL.md":
        # The files in a skill's own folder are compared as a whole, with the skill.
        for name in _PATH.findall(text):
            if name.startswith("../") or (path.parent / name).exists() or name.endswith(_SCRIPTS):
                yield _Reference(name, is_sure=name.startswith("../") and name.endswith(_SCRIPTS))
    elif path.suffix in _SCRIPTS or text.startswith("#!"):
        for line in _JS_TYPES_ONLY.sub("", text).splitlines():
            if not _COMMENT.match(line):
                yield from _in_a_line(line, path.suffix)


def _in_a_line(line: str, suffix: str) -> Iterator[_Reference]:
    # What is indented may stand under a condition, or in a `try`.
    always_runs = not line[:1].isspace()
    if suffix in _JAVASCRIPT and (imported := _JS_IMPORT.search(line)):
        stem = re.sub(r"\.js$", "", imported[1])
        for ending in ("", *_JAVASCRIPT, "/index.ts", "/index.js"):
            yield _Reference(stem + ending, always_runs)
    elif suffix == ".py" and (imported := _PYTHON_IMPORT.match(line)):
        module = (imported[1] or imported[2]).replace(".", "/")
        yield _Reference(f"{module}.py", always_runs)
        yield _Reference(f"{module}/__init__.py", always_runs)
    elif _OWN_FOLDER.search(line):
        is_sourced = re.match(r"(?:source|\.|exec) ", line) is not None and "||" not in line
        for name in _PATH.findall(re.sub(r"\$\{?\w+\}?", " ", line)):
            yield _Reference(name, is_sourced)


def _common_ending(one: Path, other: Path) -> int:
    """How many names the two paths have in common at their ends."""
    count = 0
    for own, others in zip(reversed(one.parts), reversed(other.parts), strict=False):
        if own != others:
            break
        count += 1
    return count
