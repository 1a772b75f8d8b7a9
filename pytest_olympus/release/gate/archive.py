"""Unpacks a release's .zip or .tar.gz within limits, and never outside its folder.

It refuses a path that is absolute or holds `..`, a backslash or `.git`; a hard link or a device; and a symbolic link
that leads out of the archive.
"""

from __future__ import annotations

import gzip
import hashlib
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, NamedTuple

from pytest_olympus.errors import HarnessError, PackFault

MAX_BYTES = 512 * 1024 * 1024
MAX_ENTRIES = 100_000
MAX_DEPTH = 64
_CHUNK = 512 * 1024
"""Less than the pieces of 1 MiB in which newer Pythons read a tar header, so that a huge one is refused there too."""


@dataclass(frozen=True)
class Unpacked:
    """`contents` has, for each path below `root`, a file's digest or a link's target."""

    root: Path
    contents: dict[str, str]

    def differences(self, wanted: Unpacked, allowed: Container[str] = ()) -> list[str]:
        ours, theirs = self.contents, wanted.contents
        lines = []
        for name in sorted(ours.keys() | theirs.keys()):
            if name in allowed:
                continue
            if name not in ours:
                lines.append(f"missing: {name}")
            elif name not in theirs:
                lines.append(f"added: {name}")
            elif ours[name] != theirs[name]:
                lines.append(f"changed: {name}")
        return lines


class _Entry(NamedTuple):
    name: str
    kind: Literal["folder", "file", "link", "other"]
    size: int = 0
    executable: bool = False
    data: IO[bytes] | None = None
    target: str = ""


def unpack(archive: Path, into: Path) -> Unpacked:
    """Raises PackFault unless the archive is sound and holds one root folder. `into` must not exist."""
    into.mkdir()
    try:
        with archive.open("rb") as file:
            entries = _zip_entries if file.read(2) == b"PK" else _tar_entries
        return _write(entries(archive), into.resolve())
    except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
        name = Path(error.filename2 or error.filename).name
        raise PackFault(f"the archive holds {name} twice, or as both a folder and a file or link") from None
    except (
        tarfile.TarError,
        zipfile.BadZipFile,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
    ) as error:
        raise PackFault(f"the archive is not a sound .zip or .tar.gz: {error}") from None
    except OSError as error:
        raise HarnessError(f"the archive cannot be unpacked: {error}") from None


def _write(entries: Iterator[_Entry], into: Path) -> Unpacked:
    roots: set[str] = set()
    contents: dict[str, str] = {}
    links: dict[Path, str] = {}
    size = 0
    for number, entry in enumerate(entries, 1):
        size += entry.size
        if number > MAX_ENTRIES or size > MAX_BYTES:
            raise PackFault(f"the archive passes the limit of {MAX_ENTRIES:,} entries or {MAX_BYTES:,} bytes")
        parts = _parts(entry)
        if not parts:
            continue
        roots.add(parts[0])
        if len(roots) > 1 or (len(parts) == 1 and entry.kind != "folder"):
            raise PackFault(f"the archive must hold one root folder, but its top has {', '.join(sorted(roots))}")
        path, name = into.joinpath(*parts), "/".join(parts[1:])
        (path if entry.kind == "folder" else path.parent).mkdir(parents=True, exist_ok=True)
        if entry.kind == "link":
            links[path], contents[name] = entry.target, f"link to {entry.target}"
        elif entry.data:
            contents[name] = _copy(entry.data, path, entry.executable)
    if not roots:
        raise PackFault("the archive is empty")
    root = into / roots.pop()
    # Links come last, so that nothing is written through one.
    for path, target in links.items():
        path.symlink_to(target)
    for path, target in links.items():
        if not Path(os.path.realpath(path)).is_relative_to(root):
            raise PackFault(f"the archive's link {path.relative_to(root).as_posix()} leads out of it, to {target}")
    return Unpacked(root, contents)


def _parts(entry: _Entry) -> list[str]:
    parts = [part for part in entry.name.split("/") if part not in ("", ".")]
    if entry.kind == "other":
        raise PackFault(f"the archive's entry {entry.name} is not a file, a folder or a symbolic link")
    if len(parts) > MAX_DEPTH:
        raise PackFault(f"the archive is nested deeper than the limit of {MAX_DEPTH} folders")
    # Windows takes a backslash for a separator and a colon for a drive, and drops final dots and spaces.
    foreign = "\\" in entry.name or (os.name == "nt" and ":" in entry.name)
    if foreign or entry.name.startswith("/") or any(part.lower().rstrip(". ") in ("", ".git") for part in parts):
        raise PackFault(f"the archive's entry {entry.name} has an unsafe path")
    return parts


def _copy(data: IO[bytes], path: Path, executable: bool) -> str:
    digest = hashlib.sha256()
    with data, path.open("xb") as file:
        while chunk := data.read(_CHUNK):
            digest.update(chunk)
            file.write(chunk)
    path.chmod(0o755 if executable else 0o644)
    return digest.hexdigest()


class _Inflated(gzip.GzipFile):
    """tarfile reads an extended header whole, whatever size the header claims."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size > _CHUNK or self.tell() > 2 * MAX_BYTES:
            raise PackFault(f"the archive has a header of more than {_CHUNK:,} bytes, or too many headers")
        return super().read(size)


def _tar_entries(archive: Path) -> Iterator[_Entry]:
    with _Inflated(archive) as inflated, tarfile.open(fileobj=inflated, mode="r:") as tar:
        for member in tar:
            if member.isfile():
                yield _Entry(member.name, "file", member.size, bool(member.mode & 0o100), tar.extractfile(member))
            elif member.issym():
                yield _Entry(member.name, "link", target=member.linkname)
            else:
                yield _Entry(member.name, "folder" if member.isdir() else "other")


def _zip_entries(archive: Path) -> Iterator[_Entry]:
    with zipfile.ZipFile(archive) as zipped:
        for member in zipped.infolist():
            mode = member.external_attr >> 16
            if member.is_dir():
                yield _Entry(member.filename, "folder")
            elif stat.S_ISLNK(mode):
                with zipped.open(member) as data:
                    yield _Entry(member.filename, "link", target=os.fsdecode(data.read(4096)))
            else:
                yield _Entry(member.filename, "file", member.file_size, bool(mode & 0o100), zipped.open(member))
