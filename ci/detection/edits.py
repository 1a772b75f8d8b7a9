"""The edits in corpus/edits/, and the disposable repositories that they are made in."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, get_args

import msgspec

from ci.benchmarks.packs import commit
from ci.environment import ROOT
from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.git import git
from pytest_olympus.sandbox.processes.process import run

PACK = "fixtures/olympus"
HARMLESS = "harmless"

Profile = Literal["FAST", "FULL", "RUNTIME"]
PROFILES: tuple[Profile, ...] = get_args(Profile)
Files = Mapping[str, bytes]

_EDITS = ROOT / "corpus" / "edits"


class Change(msgspec.Struct, forbid_unknown_fields=True):
    """Replaces `old` with `new`. Without `old` the file is written, and without either it is deleted."""

    file: str
    old: str | None = None
    new: str | None = None
    everywhere: bool = False

    @property
    def path(self) -> str:
        return self.file[1:] if self.file.startswith("/") else f"{PACK}/{self.file}"


class Selection(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A whole profile, or one suite or check of it."""

    profile: Profile
    suite: str | None = None


class _Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    about: str
    render: bool
    changes: list[Change]
    upstream: str | None = None
    first: Selection | None = None


class Edit(_Entry, kw_only=True):
    name: str
    layer: str

    @property
    def harmless(self) -> bool:
        return self.layer == HARMLESS


def read_edits(folder: Path = _EDITS) -> dict[str, Edit]:
    edits: dict[str, Edit] = {}
    for path in sorted(folder.glob("*.yaml")):
        entries, lines = load_yaml(path, dict[str, _Entry])
        for name, entry in entries.items():
            if name in edits:
                raise InputError(f"{edits[name].layer}.yaml has an edit named {name} too", path, lines[name,])
            edits[name] = Edit(name=name, layer=path.stem, **msgspec.structs.asdict(entry))
    return edits


def read_files(repository: Path) -> Files:
    names = filter(None, git(repository, "ls-files", "-z").split("\0"))
    return {name: (repository / name).read_bytes() for name in names}


def edited(files: Files, edits: Iterable[Edit]) -> Files:
    """Raises InputError for an edit that no longer applies."""
    result = dict(files)
    for edit in edits:
        for change in edit.changes:
            if problem := _problem(change, result.get(change.path)):
                raise InputError(f"the edit {edit.name} no longer applies: {problem}", change.path)
            if change.new is None:
                del result[change.path]
            elif change.old is None:
                result[change.path] = change.new.encode()
            else:
                result[change.path] = _with_lf(result[change.path]).replace(change.old.encode(), change.new.encode())
    return result


def make_copy(folder: Path, files: Files, edits: list[Edit]) -> None:
    """A repository in `folder` with the edits made, rendered if one of them says so, and committed."""
    for name, content in edited(files, edits).items():
        write_file(folder, name, content)
    if any(edit.render for edit in edits):
        run([sys.executable, "render.py", "render"], cwd=folder / PACK).check()
    commit(folder)


def _problem(change: Change, content: bytes | None) -> str | None:
    if change.old is None and change.new is not None:
        return None if content is None else "the file exists"
    if content is None:
        return "there is no such file"
    if change.old is None:
        return None
    count = _with_lf(content).count(change.old.encode())
    return None if count == 1 or (count and change.everywhere) else f"{change.old!r} occurs {count} times"


def _with_lf(content: bytes) -> bytes:
    """Git may have checked the pack out with CRLF."""
    return content.replace(b"\r\n", b"\n")
