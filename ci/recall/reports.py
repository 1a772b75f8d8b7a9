"""The bug reports in corpus/reports/, and the repositories that rebuild them."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

import msgspec

from ci.benchmarks.packs import commit
from ci.detection.edits import Profile
from ci.environment import ROOT
from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.git import git

Twin = Literal["broken", "mended"]
Level = Literal["error", "warning"]

_FOLDER = ROOT / "corpus" / "reports"


class SpecialFile(msgspec.Struct, forbid_unknown_fields=True):
    """A link, a file of corpus/reports/shared/, or a text that is repeated."""

    link: str | None = None
    shared: str | None = None
    text: str = ""
    times: int = 1


Files = dict[str, str | SpecialFile]


class EarlierRelease(msgspec.Struct, forbid_unknown_fields=True):
    tag: str
    files: Files


class Catch(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A finding, and the cheapest profile that gives it."""

    profile: Profile
    level: Level
    code: str

    def __str__(self) -> str:
        return f"{self.profile} {self.level} {self.code}"


class Report(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """corpus/reports/README.md explains the keys."""

    report: str
    part: str
    fault: str
    seen: str
    first_try: Level | Literal["missed"]
    caught: Catch | None = None
    tag: str | None = None
    earlier: EarlierRelease | None = None
    files: Files = {}
    broken: Files
    mended: Files


def read_reports() -> dict[str, Report]:
    reports = {}
    for path in sorted(_FOLDER.glob("*.yaml")):
        reports[path.stem], _ = load_yaml(path, Report)
    return reports


def rebuild(report: Report, twin: Twin, folder: Path) -> Path:
    """Makes `folder` a repository with one twin of the report committed."""
    if report.earlier:
        _write(folder, report.earlier.files)
        commit(folder)
        git(folder, "tag", report.earlier.tag)
        git(folder, "rm", "--quiet", "-r", ".")
    _write(folder, report.files | getattr(report, twin))
    commit(folder)
    if report.tag:
        git(folder, "tag", report.tag)
    return folder


def _write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        if isinstance(content, str):
            write_file(folder, name, content)
        elif content.link:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(content.link)
        elif content.shared:
            write_file(folder, name, (_FOLDER / "shared" / content.shared).read_bytes())
        else:
            write_file(folder, name, content.text * content.times)
