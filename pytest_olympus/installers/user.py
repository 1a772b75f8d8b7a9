"""Plays the pack's user: writes files and edits that can be recognised later, wherever an installer has put them."""

from __future__ import annotations

import base64
import bz2
import io
import lzma
import os
import posixpath
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pytest_olympus.adapters import adapter_for
from pytest_olympus.errors import InputError, PackFault
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.installers.footprint import Footprint, Piece
from pytest_olympus.installers.mirror import remove
from pytest_olympus.installers.stage import UNWATCHED, Stage, name_of
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.stamps import stamp_of, stamps

_LARGEST_BACKUP = 64 << 20
_OWN_NAME = "users-own"


@dataclass(frozen=True)
class Work:
    """Something that the user wrote at `place`, or under one `key` of the config there.

    It is recognised by a mark, or by its whole `text` where there is no room for one.
    """

    place: str
    key: str = ""
    text: str = ""

    @cached_property
    def mark(self) -> str:
        return self.text or f"usersmark{zlib.crc32(os.fsencode(self.place + self.key)):08x}"

    @property
    def name(self) -> str:
        return name_of(self.place)

    def is_in(self, path: Path) -> bool:
        return self.mark.encode() in _content(path)

    def in_place(self, stage: Stage) -> bool:
        return self.is_in(stage.folder / self.place)

    @cached_property
    def forms(self) -> list[bytes]:
        """The mark, and what base64 makes of it at each of the three offsets."""
        mark = self.mark.encode()
        length = (len(mark) - 2) // 3 * 3
        return [mark, *(base64.b64encode(mark[offset : offset + length]) for offset in range(3))]


def lost(stage: Stage, works: Iterable[Work]) -> list[Work]:
    """Those that are neither in place nor in a backup. A cache or temp folder is no place for one."""
    return _in_none_of(_lasting_files(stage), [work for work in works if not work.in_place(stage)])


def is_backed_up(stage: Stage, work: Work) -> bool:
    """Whether some other file has it, whatever is left of it in place."""
    others = (path for path in _lasting_files(stage) if path != stage.folder / work.place)
    return not _in_none_of(others, [work])


def _in_none_of(files: Iterable[Path], missing: list[Work]) -> list[Work]:
    if not missing:
        return []
    for path in files:
        for data in _unpacked(_content(path)):
            missing = [work for work in missing if not any(form in data for form in work.forms)]
            if not missing:
                return []
    return missing


def edit(stage: Stage, piece: Piece) -> Work:
    """Add to an installed file, in a way that leaves it valid."""
    work = Work(piece.place)
    add_mark(detach(stage, piece.place), work)
    return work


def add_mark(path: Path, work: Work) -> None:
    content = path.read_bytes()
    path.chmod(path.stat().st_mode | 0o200)
    path.write_bytes(_marked(path.name, content, work.mark))


def write_own(stage: Stage, place: str) -> Work:
    """Write a valid file of the user's own."""
    work = Work(place)
    write_file(stage.folder, place, own_content(work))
    return work


def own_content(work: Work) -> bytes:
    folder, name = posixpath.split(work.place)
    stem, suffix = posixpath.splitext(name)
    blank = ""
    if name == "SKILL.md":
        blank = f"---\nname: {posixpath.basename(folder)}\ndescription: The user's own.\n---\n"
    elif suffix == ".md" and not stem.isupper():
        blank = "---\ndescription: The user's own.\n---\n"
    elif suffix == ".toml" and stem != "config":
        blank = f'name = "{stem}"\ndescription = "The user\'s own."\ndeveloper_instructions = "Help."\n'
    elif suffix in (".json", ".jsonc"):
        blank = "{}\n"
    return _marked(name, blank.encode(), work.mark)


def detach(stage: Stage, place: str) -> Path:
    """Replace each link on the way to `place` by a copy of what it leads to, as a user does to make it their own.

    A change made through a link would be a change to the installer's source, which it can neither notice nor lose.
    """
    if not (stage.folder / place).is_file():
        raise PackFault(f"one fresh install left {name_of(place)}, and another did not")
    path = str(stage.folder)
    for name in place.split("/"):
        if stamp_of(path := f"{path}/{name}").kind == "link":
            target = os.path.realpath(path)
            remove(Path(path))
            if os.path.isdir(target):
                shutil.copytree(target, path, ignore_dangling_symlinks=True)
            else:
                shutil.copy2(target, path)
    return Path(path)


def neighbours(stage: Stage, footprint: Footprint) -> list[str]:
    """Places for the user's own agents, commands and skills, among the pack's and where it has none."""
    places = [
        f"{stage.root}/{place}"
        for runtime in sorted(footprint.runtimes)
        for place in adapter_for(runtime).installing.places_for(_OWN_NAME, stage.installer.scope)
    ]
    for piece in footprint.samples:
        folder, name = posixpath.split(piece.place)
        if name == "SKILL.md":
            places.append(f"{posixpath.dirname(folder)}/{_OWN_NAME}/{name}")
        elif piece.kind in ("agent", "role", "command", "skill"):
            places.append(f"{folder}/{_OWN_NAME}{posixpath.splitext(name)[1]}")
    return _on_stage(stage, places)


def notes(stage: Stage, footprint: Footprint) -> list[str]:
    """Places for a plain file of the user's, at the top and in each folder that holds a sample."""
    folders = [stage.root, *(posixpath.dirname(piece.place) for piece in footprint.samples)]
    return _on_stage(stage, [f"{folder}/{_OWN_NAME}.txt" for folder in folders])


def shared_places(stage: Stage, footprint: Footprint) -> list[str]:
    """Where the user keeps config and instructions for the runtimes served, under the names that the pack uses too."""
    scope = stage.installer.scope
    usual = [
        f"{stage.root}/{place}"
        for runtime in sorted(footprint.runtimes)
        for place in adapter_for(runtime).installing.shared_places(scope)
    ]
    return list(dict.fromkeys([*usual, *(piece.place for piece in footprint.samples if piece.kind == "config")]))


def _on_stage(stage: Stage, places: list[str]) -> list[str]:
    """Leaves out those in a folder that is a link to somewhere else."""
    top = stage.folder.resolve()
    return [place for place in dict.fromkeys(places) if (top / place).resolve().is_relative_to(top)]


def _marked(name: str, content: bytes, mark: str) -> bytes:
    """A shared config gets a real key, since a sound merge may drop a comment."""
    suffix = posixpath.splitext(name)[1]
    if suffix in (".json", ".jsonc") and (start := re.search(rb"^(\xef\xbb\xbf)?[ \t]*\{(?=\s*(\})?)", content, re.M)):
        key = "description" if name == "hooks.json" else "username"
        entry = f'"{mark if key.encode() in content else key}": "{mark}"{"" if start[2] else ","}'
        return content[: start.end()] + entry.encode() + content[start.end() :]
    if name == "config.toml":
        line = f'[mcp_servers.{mark}]\ncommand = "unused"\nenabled = false'
    elif suffix == ".md":
        line = mark
    elif suffix in (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx"):
        line = f"// {mark}"
    else:
        line = f"# {mark}"
    return content + f"\n{line}\n".encode()


def _lasting_files(stage: Stage) -> Iterator[Path]:
    yield from (stage.folder / name for name, stamp in stamps(stage.folder, UNWATCHED).items() if stamp.kind == "file")
    yield from (stage.source.folder / name for name in stage.source.changed())


def _content(path: Path) -> bytes:
    try:
        return read_bytes(path, _LARGEST_BACKUP)
    except InputError:
        return b""


def _unpacked(data: bytes) -> Iterator[bytes]:
    yield data
    yield data.translate(None, b"\r\n")  # base64 is often wrapped
    with suppress(zlib.error, OSError, lzma.LZMAError, zipfile.BadZipFile, RuntimeError):
        if data.startswith((b"\x1f\x8b", b"x")):  # gzip, or a Git object
            yield zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, _LARGEST_BACKUP)
        elif data.startswith(b"BZh"):
            yield bz2.BZ2Decompressor().decompress(data, _LARGEST_BACKUP)
        elif data.startswith(b"\xfd7zXZ"):
            yield lzma.LZMADecompressor().decompress(data, _LARGEST_BACKUP)
        elif data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                yield from (archive.read(each) for each in archive.infolist() if each.file_size <= _LARGEST_BACKUP)
