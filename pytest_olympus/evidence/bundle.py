"""The evidence bundle on disk: report.json, its views, the artifacts, and the checksums that cover them all."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.evidence.record import SCHEMA_VERSION, Artifact, Record
from pytest_olympus.formats.documents import read_bytes, read_text

REPORT = "report.json"
CHECKSUMS = "SHA256SUMS"
PAGE = "report.html"
SUMMARY = "summary.md"
LOCK = ".lock"
MAX_REPORT_BYTES = 256 * 1024 * 1024

_ARTIFACTS = "artifacts"
_PENDING = ".pending"
_OWN_FILES = {REPORT, CHECKSUMS, PAGE, SUMMARY, LOCK, _PENDING}


class _Versioned(msgspec.Struct):
    schema_version: int


def load(folder: Path) -> Record:
    """The record of a bundle, finished or not. `verify` says whether to believe it."""
    path = folder / REPORT
    data = read_bytes(path, MAX_REPORT_BYTES)
    try:
        version = msgspec.json.decode(data, type=_Versioned).schema_version
        if version != SCHEMA_VERSION:
            raise InputError(f"format version {version} is unknown to this release; upgrade pytest-olympus", path)
        return msgspec.json.decode(data, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"not a report of pytest-olympus: {error}", path) from None


def verify(folder: Path) -> list[str]:
    """What is wrong with a bundle, a line for each changed, missing or added file. Empty if it is intact."""
    if not folder.is_dir():
        raise InputError("no such folder", folder)
    if not (folder / CHECKSUMS).exists():
        return [f"missing: {CHECKSUMS} (the run did not finish, or this is not a bundle)"]
    try:
        listed = _checksums(folder)
    except InputError as error:
        return [f"changed: {CHECKSUMS} ({error.problem})"]
    if (folder / CHECKSUMS).read_bytes() != _listing(listed):
        return [f"changed: {CHECKSUMS}"]
    present = _files(folder) - {CHECKSUMS}
    problems = [f"missing: {name}" for name in (listed.keys() | {REPORT}) - present]
    problems += [f"added: {name}" for name in present - listed.keys()]
    problems += [f"changed: {name}" for name in present & listed.keys() if _digest(folder / name) != listed[name]]
    return sorted(problems or _unlike_the_report(folder, listed))


def _unlike_the_report(folder: Path, listed: Mapping[str, str]) -> Iterator[str]:
    """The report has the digest of each artifact too, so rewriting the checksums does not hide a change."""
    for check in load(folder).checks:
        for artifact in check.artifacts:
            if artifact.path not in listed:
                yield f"missing: {artifact.path}"
            elif listed[artifact.path] != artifact.sha256:
                yield f"changed: {artifact.path}"


class Bundle:
    """A bundle being written. It reads as unfinished until `finish` replaces report.json, which it does last."""

    def __init__(self, folder: Path, unfinished: Record) -> None:
        self.folder = folder
        self._digests: dict[str, str] = {}
        self._replace_report(_encode(unfinished))
        for name in (CHECKSUMS, PAGE, SUMMARY):
            (folder / name).unlink(missing_ok=True)
        if (folder / _ARTIFACTS).exists():
            shutil.rmtree(folder / _ARTIFACTS)

    def add(self, check_id: str, name: str, data: bytes) -> Artifact:
        # The digest keeps ids apart that differ only in letter case or punctuation.
        check = f"{_file_name(check_id)[:48]}-{hashlib.sha256(check_id.encode()).hexdigest()[:8]}"
        path = f"{_ARTIFACTS}/{check}/{_file_name(name)[-80:]}"
        if path in self._digests:
            path = f"{_ARTIFACTS}/{check}/{len(self._digests)}/{path.rpartition('/')[2]}"
        self._write(path, data)
        return Artifact(path, self._digests[path])

    def finish(self, record: Record, views: Mapping[str, str]) -> None:
        for name, text in views.items():
            self._write(name, text.encode())
        report = _encode(record)
        self._digests[REPORT] = hashlib.sha256(report).hexdigest()
        (self.folder / CHECKSUMS).write_bytes(_listing(self._digests))
        self._replace_report(report)

    def _write(self, name: str, data: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data)
        self._digests[name] = hashlib.sha256(data).hexdigest()

    def _replace_report(self, data: bytes) -> None:
        (self.folder / _PENDING).write_bytes(data)
        os.replace(self.folder / _PENDING, self.folder / REPORT)


def refuse_unless_replaceable(folder: Path) -> None:
    """Only a folder that holds nothing but an earlier bundle may be written over."""
    if not folder.exists():
        return
    advice = "the evidence folder may hold nothing but an earlier bundle"
    if not folder.is_dir():
        raise InputError(f"{advice}, but this is a file", folder)
    foreign = {entry.name for entry in folder.iterdir()} - {LOCK, _PENDING}
    if REPORT in foreign:
        try:
            load(folder)
            foreign -= {*_OWN_FILES, _ARTIFACTS}
            if not foreign and (folder / CHECKSUMS).exists():
                foreign = _files(folder) - _OWN_FILES - _checksums(folder).keys()
        except InputError as error:
            raise InputError(f"{advice}, but {error}", folder) from None
    if foreign:
        raise InputError(f"{advice}, but it holds {min(foreign)}", folder)


def _encode(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def _file_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9._]+", "-", text).strip("-.") or "artifact"


def _listing(digests: Mapping[str, str]) -> bytes:
    return "".join(f"{digest}  {name}\n" for name, digest in sorted(digests.items())).encode()


def _checksums(folder: Path) -> dict[str, str]:
    lines = read_text(folder / CHECKSUMS, MAX_REPORT_BYTES).splitlines()
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}


def _files(folder: Path) -> set[str]:
    names = {
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()
    }
    if LOCK in names and not (folder / LOCK).lstat().st_size:
        names.remove(LOCK)
    return names


def _digest(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
