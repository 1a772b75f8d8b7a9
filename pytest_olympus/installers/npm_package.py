"""What `npm pack` makes of the source, and whether that is whole."""

from __future__ import annotations

import json
import os
import posixpath
import re
import shutil
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec

from pytest_olympus.errors import InputError, NotRun, PackFault
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_text
from pytest_olympus.formats.node_modules import entry_points, import_closure, resolve_import
from pytest_olympus.installers import codes
from pytest_olympus.installers.commands import run_in_source
from pytest_olympus.installers.copies import kept_copy
from pytest_olympus.installers.once import once
from pytest_olympus.installers.refusals import describe_stray, require_network, stray_writes
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.model import Pack
from pytest_olympus.sandbox.home import Home

_NEEDS_DEPENDENCIES = re.compile(r"not found|not recognized|Cannot find (?:module|package)|ENOTCACHED")
_MAX_CODE = 64 * 1024 * 1024


@dataclass(frozen=True)
class Tarball:
    """`folder` has the unpacked files, and `names` their paths. `prefix` leads from the source to the package."""

    folder: Path
    names: frozenset[str]
    prefix: str

    @property
    def folder_manifest(self) -> Path:
        """The package.json for a copy of the package that is loaded from a folder."""
        return self.folder.parent / "package.json"

    def leaves_out(self, file: PackFile) -> bool:
        """Whether `files` maps this from the package's folder, and the tarball lacks it."""
        if file.name == file.dest or not file.name.startswith(self.prefix):
            return False
        return file.name.removeprefix(self.prefix) not in self.names

    def code_of(self, name: str) -> bytes:
        with (self.folder / name).open("rb") as stream:
            return stream.read(_MAX_CODE)


def tarball_of(setup: Setup, scratch: Path) -> Tarball:
    """It is made once in a run. Raises `NotRun` or `PackFault` if it cannot be made."""
    package = posixpath.normpath(setup.config.package or ".")
    manifest = setup.source / package / "package.json"
    if package.startswith(("..", "/")) or not manifest.is_file():
        raise InputError(f"package: the source has no {package}/package.json", setup.file, setup.place("package")[1])
    work = once(scratch, f"npm pack {setup.source}", partial(_pack, setup, package, scratch), setup.config.timeout)
    folder = work / "unpacked/package"
    names = frozenset(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return Tarball(folder, names, "" if package == "." else f"{package}/")


def _pack(setup: Setup, package: str, scratch: Path, work: Path) -> None:
    """npm runs the package's `prepack` and `prepare` scripts, as it does when it publishes."""
    home = Home.create(work)
    if not shutil.which("npm", path=home.env["PATH"]):
        raise NotRun("`package` needs npm, which is not on PATH")
    source = kept_copy(setup, scratch).folder
    command = ["npm", "pack", f"./{package}", "--offline", "--no-update-notifier", "--pack-destination", str(home.temp)]
    result = run_in_source(command, source, home, setup.config.timeout, copy_of=setup.source)
    if strays := stray_writes(result):
        raise PackFault(f"`npm pack` {describe_stray(strays[0])}: {result.describe()}")
    require_network(result, "`npm pack`")
    if result.exit and not setup.config.prepare and _NEEDS_DEPENDENCIES.search(result.stderr):
        raise NotRun("A script of `npm pack` needs its dependencies. Set `prepare: [npm, ci]` in olympus.yaml")
    if result.exit:
        message = f"`npm pack` fails, so the package cannot be published\n{result.describe()}"
        raise PackFault(message, codes.PACKAGE_INCOMPLETE.error(message, *setup.place("package")))
    with tarfile.open(max(home.temp.glob("*.tgz"), key=os.path.getmtime)) as archive:
        archive.extractall(work / "unpacked", filter="data")
    _write_folder_manifest(work / "unpacked")


def _write_folder_manifest(unpacked: Path) -> None:
    """A runtime enters a package from npm by its `main`, but the same files in a folder only by `exports`."""
    manifest = json.loads(read_text(unpacked / "package/package.json"))
    main = manifest.get("main")
    if isinstance(main, str) and "exports" not in manifest:
        manifest["exports"] = {".": f"./{posixpath.normpath(main)}", "./*": "./*"}
    (unpacked / "package.json").write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def as_published(pack: Pack, scratch: Path) -> Pack:
    """The pack less what the tarball leaves out. If there is no tarball, `package::contents` says why."""
    try:
        tarball = tarball_of(pack.setup, scratch)
    except (NotRun, PackFault):
        return pack
    kept = []
    for file in pack.files:
        if file.name == f"{tarball.prefix}package.json" and file.dest != file.name:
            kept.append(replace(file, path=tarball.folder_manifest))
        elif not tarball.leaves_out(file):
            kept.append(file)
    return replace(pack, files=tuple(kept), unpublished=tuple(filter(tarball.leaves_out, pack.files)))


def judge_contents(pack: Pack, tarball: Tarball) -> Iterator[Finding]:
    """The tarball has its entry points, all that they import, and the parts of the pack with what those name."""
    manifest = json.loads(read_text(tarball.folder / "package.json"))
    starts = []
    for entry in entry_points(manifest):
        if found := resolve_import("package.json", f"./{entry}", tarball.names):
            starts.append(found)
        else:
            yield _left_out(entry, "package.json names", f"{tarball.prefix}package.json")
    for each in import_closure(starts, tarball.names, tarball.code_of):
        if each.found is None:
            finding = _left_out(each.path, "this file imports", tarball.prefix + each.importer, each.line)
            yield msgspec.structs.replace(finding, warning=not each.is_static)
    left_out = {file.name for file in pack.unpublished}
    for reading in pack.readings.values():
        for part in reading.parts:
            if part.source.name in left_out:
                yield _left_out(part.source.name, f"declares the {part.kind} {part.name!r}", part.source.name)
    for file, references in pack.references.items():
        if file in left_out:
            continue
        named = {name for reference in references if reference.kind == "file" for name in reference.files}
        for name in sorted(named & left_out):
            yield _left_out(name, "this text names", file)


def _left_out(name: str, user: str, file: str, line: int | None = None) -> Finding:
    message = f"`npm pack` leaves out {name}, which {user}. Add it to `files` in package.json"
    return codes.PACKAGE_INCOMPLETE.error(message, file, line)
