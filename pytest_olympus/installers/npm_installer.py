"""Runs an installer that an npm package offers as `npx` would find it: among the files of the tarball."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Iterator
from pathlib import Path

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_text
from pytest_olympus.formats.node_modules import entry_points
from pytest_olympus.installers import codes
from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.footprint import footprint_of, plain_copies
from pytest_olympus.installers.mirror import Mirror, Plan, plan_of
from pytest_olympus.installers.npm_package import Tarball, tarball_of
from pytest_olympus.installers.parts import parts_of
from pytest_olympus.installers.stage import Stage, name_of, staged
from pytest_olympus.pack.config.installer import Installer
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.model import Pack
from pytest_olympus.phrases import first_few

_REMEDY = "Add what it needs to `files` in package.json"
_MOST_NAMED = 5


def packaged_installers(pack: Pack) -> dict[str, Installer]:
    """The entries whose `install` runs a `bin` of the package, by name or position. Others are run from a clone."""
    folder = pack.setup.config.package or "."
    try:
        programs = entry_points({"bin": json.loads(read_text(pack.source / folder / "package.json"))["bin"]})
    except (InputError, ValueError, TypeError, KeyError):  # `package::contents` judges the manifest
        return {}
    words = {posixpath.normpath(f"{{source}}/{folder}/{program}") for program in programs}
    entries = {}
    for position, installer in enumerate(listed(pack.setup.config.installer), 1):
        if not words.isdisjoint(map(posixpath.normpath, installer.install)):
            entries[installer.name or str(position)] = installer
    return entries


def judge_packed_install(job: Job, work: Path) -> Iterator[Finding]:
    """An install from the tarball works, and leaves all that one from the source does."""
    expected = footprint_of(job)
    tarball = tarball_of(job.pack.setup, job.scratch)
    manifest = f"{tarball.prefix}package.json"
    for folder in ("whole", "packed"):
        (work / folder).mkdir()
    with staged(job, work / "whole") as from_source:
        copies = plain_copies(from_source)
        package = Mirror.create(work / "package", _as_unpacked(from_source.source.plan, tarball))
    stage = Stage(job, package, work / "packed")
    step = stage.run(job.installer.install)
    if not step.ok:
        message = f"the installer works from the source, and fails from what `npm pack` holds. {_REMEDY}"
        yield codes.PACKAGE_INCOMPLETE.error(f"{message}\n{step.result.describe()}", manifest)
        return
    installed = parts_of(stage.read())
    lost_parts = [key for key in expected.parts if key not in installed]
    if lost_parts:
        yield codes.PACKAGE_INCOMPLETE.error(_lacks([str(key) for key in lost_parts]), manifest)
    # Tests and notes are often left out on purpose.
    lost_files = [name_of(place) for place in copies if not (stage.folder / place).exists()]
    if lost_files:
        yield codes.PACKAGE_INCOMPLETE.warning(_lacks(lost_files), manifest)


def _as_unpacked(source: Plan, tarball: Tarball) -> Plan:
    """The source with the tarball in the package's place. It keeps the dependencies that `prepare` has installed."""
    plan = {}
    for name, original in source.items():
        if not name.startswith(tarball.prefix) or f"{name}/".startswith(f"{tarball.prefix}node_modules/"):
            plan[name] = original
    for name, original in plan_of(tarball.folder).items():
        plan[tarball.prefix + name] = original
    return plan


def _lacks(names: list[str]) -> str:
    return f"an install from what `npm pack` holds lacks {first_few(names, _MOST_NAMED)}. {_REMEDY}"
