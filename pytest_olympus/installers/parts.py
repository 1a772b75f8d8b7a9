"""A pack as a set of named parts, so that two packs can be compared wherever their files lie."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import tomli

from pytest_olympus.adapters import adapter_for, adapters
from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import read_text
from pytest_olympus.formats.jsonc import parse_jsonc
from pytest_olympus.pack.files import SHARED, PackFile
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.skills.model import Skill

SHARED_KINDS = ("config", "instructions")
"""A user writes in files of these kinds too, so an installer may merge into them, and leave them behind."""

_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*")


class Key(NamedTuple):
    """`runtime` is `SHARED` for a skill in a folder that several runtimes read."""

    runtime: str
    kind: str
    name: str

    def __str__(self) -> str:
        return f"the {self.kind} {self.name!r}"


@dataclass(frozen=True)
class Part:
    """`file` declares it, and `beside` are the other files in its folder.

    `substance` names what it cannot do without. An installer may reword any of that, but not drop it.
    """

    key: Key
    file: PackFile
    substance: frozenset[str] = frozenset()
    beside: tuple[PackFile, ...] = ()

    @property
    def shared(self) -> bool:
        return self.key.kind in SHARED_KINDS


Parts = Mapping[Key, Part]
FilesBelow = Mapping[tuple[str, str], Mapping[str, PackFile]]


def parts_of(pack: Pack) -> Parts:
    files = {file.name: file for file in pack.files}
    below = _by_folder(pack.files)
    found: list[Part] = []
    for runtime, reading in pack.readings.items():
        found += _skills(reading.skills, below)
        found += adapter_for(runtime).installing.parts(pack, files, below)
    return {part.key: part for part in sorted(found, key=lambda part: part.key)}


def counterpart(key: Key, parts: Parts) -> Part | None:
    """The same part in another pack."""
    runtimes = [key.runtime, SHARED]
    if key.runtime == SHARED:
        runtimes += [adapter.name for adapter in adapters()]
    return next(filter(None, (parts.get(key._replace(runtime=runtime)) for runtime in runtimes)), None)


def meaning(path: Path, name: str) -> object:
    """What a file that is read as `name` says, less its layout and the time of day at which an installer wrote it."""
    try:
        return _parsed(read_text(path), posixpath.splitext(name)[1])
    except InputError:
        return path.read_bytes()


@functools.lru_cache(maxsize=64)
def _parsed(text: str, suffix: str) -> object:
    text = _TIME.sub("1970-01-01T00:00:00", text)
    try:
        if suffix in (".json", ".jsonc"):
            return parse_jsonc(text)[0]
        if suffix == ".toml":
            return tomli.loads(text)
    except (InputError, ValueError, RecursionError):
        pass
    return [line for line in text.splitlines() if line.strip()]


def _skills(skills: Iterable[Skill], below: FilesBelow) -> Iterator[Part]:
    for skill in skills:
        file = skill.source
        place = file.dest.removesuffix("/SKILL.md")
        runtime = SHARED if file.dest.startswith(".agents/") else skill.runtime
        yield folder_part(Key(runtime, "skill", posixpath.basename(place)), file, below.get((file.scope, place), {}))


def config_part(runtime: str, name: str, files: Iterable[PackFile]) -> Iterator[Part]:
    tables = {file: table for file in files if isinstance(table := meaning(file.path, file.dest), dict)}
    keys = frozenset(f"key `{key}`" for table in tables.values() for key in table if key != "$schema")
    if keys:
        yield Part(Key(runtime, "config", name), list(tables)[-1], keys)


def instructions_part(runtime: str, file: PackFile) -> Part:
    return Part(Key(runtime, "instructions", posixpath.basename(file.dest)), file)


def _by_folder(files: Iterable[PackFile]) -> FilesBelow:
    """For each scope and place, the file there or the files below it, by their path from there."""
    below: dict[tuple[str, str], dict[str, PackFile]] = {}
    for file in files:
        names = file.dest.split("/")
        for end in range(1, len(names) + 1):
            below.setdefault((file.scope, "/".join(names[:end])), {})["/".join(names[end:])] = file
    return below


def folder_part(key: Key, file: PackFile, inside: Mapping[str, PackFile]) -> Part:
    beside = {name: other for name, other in inside.items() if other.dest != file.dest}
    # Installers commonly leave a folder's .gitignore or .gitkeep behind.
    needed = frozenset(f"file `{name}`" for name in beside if not posixpath.basename(name).startswith("."))
    return Part(key, file, needed, tuple(beside.values()))


def present(**fields: str | None) -> frozenset[str]:
    return frozenset(name for name, text in fields.items() if text and text.strip())
