"""The source and the pack as they are once the pack's own commands have made them."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from pytest_olympus.errors import InputError
from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.copies import kept_copy, prepared_copy
from pytest_olympus.installers.deploy import covering
from pytest_olympus.installers.footprint import footprint_of
from pytest_olympus.installers.npm_package import as_published
from pytest_olympus.installers.stage import Stage
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_pack


def declared_pack(setup: Setup, scratch: Path) -> Pack:
    """The pack after `prepare`; with `layout: installed`, what the installer leaves. Its files last with `scratch`."""
    if setup.config.layout == "installed":
        return replace(_installed(setup, scratch), setup=setup)
    pack = _prepared(setup, scratch)
    return as_published(pack, scratch) if setup.config.package else pack


def _prepared(setup: Setup, scratch: Path) -> Pack:
    if not setup.config.prepare:
        return read_pack(setup)
    built = prepared_copy(setup, scratch)
    try:
        return replace(
            read_pack(_Copied(built, setup.config, setup.file, setup.lines, setup.source), built=True), setup=setup
        )
    except InputError as error:
        raise InputError(f"after `prepare`: {str(error).replace(str(built), str(setup.source))}") from None


@dataclass(frozen=True)
class _Copied(Setup):
    """A copy of a source, whose files are named as the original's are."""

    original: Path = field(default_factory=Path)

    def relative(self, path: Path) -> str:
        return super().relative(path) if path.is_relative_to(self.source) else Setup(self.original).relative(path)


def _installed(setup: Setup, scratch: Path) -> Pack:
    jobs = [Job(Pack(setup), installer, scratch) for installer in listed(setup.config.installer)]
    if not jobs:
        raise InputError("`layout: installed` needs an `installer`", setup.file, setup.place("layout")[1])
    jobs = covering({job: set(footprint_of(job).parts) for job in jobs})
    # The copy is kept, since an installer may have linked to it.
    source = kept_copy(setup, scratch)
    stage = Stage(jobs[0], source, Path(tempfile.mkdtemp(prefix="installed-", dir=scratch)))
    for job in jobs:
        stage.take_on(job, stage.target)
        stage.install()
    return stage.read()
