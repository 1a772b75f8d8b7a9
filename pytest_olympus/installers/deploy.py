"""Puts a pack in a disposable project and home, for a test on a real runtime."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pytest_olympus.adapters import adapter_for
from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.installers import config_folders
from pytest_olympus.installers.commands import Commands, Job, describe_run
from pytest_olympus.installers.copies import source_copy
from pytest_olympus.installers.footprint import trial_install
from pytest_olympus.installers.parts import SHARED_KINDS, Key, counterpart, parts_of
from pytest_olympus.pack.config.installer import Installer, InstallScope
from pytest_olympus.pack.config.runtimes import release_line
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.files import SHARED
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_installed
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.mocks import Mocks
from pytest_olympus.sandbox.tools import check_tool


class NotInScope(NotRun):
    """No installer puts the pack's files for a runtime in the scope that was asked for."""


def scopes(pack: Pack) -> list[InstallScope]:
    """The scopes that the pack is meant for, the usual one first: its installers', or else that of its files."""
    installers = listed(pack.setup.config.installer)
    return list(dict.fromkeys(installer.scope for installer in installers)) or [_scope_of_files(pack)]


@contextmanager
def deployed_in_scope(
    pack: Pack, scratch: Path, project: Path, home: Home, runtime: str, scope: InstallScope | None
) -> Iterator[list[Installer]]:
    """Install the pack for `runtime`, in `scope` or else in the first of its scopes that serves that runtime.

    Gives the installers that ran. Where there is none for it, or none that can run on this machine, the pack's
    files are copied to where they are read, and the list is empty. Raises NotInScope if that is not in `scope`,
    and PackFault if an installer fails.
    Stay in the block while the pack is in use: an installer may have linked to its copy of the source.
    The installer's mocks are its own, and `home.env` is left as it is.
    """
    if scope not in (None, "project", "global"):
        raise PackFault(f'A scope is "project" or "global", not {scope!r}.')
    _require_runnable_release(pack, runtime)
    found = (_serving(pack, scratch, runtime, each) for each in ([scope] if scope else scopes(pack)))
    jobs = next(filter(None, found), [])
    if not jobs:
        if scope not in (None, _scope_of_files(pack)):
            name = adapter_for(runtime).title
            raise NotInScope(f"No installer that can run here puts the pack in {name}'s {scope} scope.")
        pack.place(project, home.path)
        yield []
        return
    with source_copy(pack.setup, scratch) as source:
        for job in jobs:
            with tempfile.TemporaryDirectory(prefix="mocks-", dir=scratch) as folder:
                mocks = Mocks(Path(folder))
                mocked = Home(home.path, home.temp, mocks, home.env | {"PATH": mocks.first_on(home.env["PATH"])})
                commands = Commands(job, source.folder, project, mocked)
                config_folders.set_out(job, home)
                result = commands.run(job.installer.install)
                if result.exit:
                    raise PackFault(f"the pack could not be installed: {describe_run(result, commands.refused())}")
        _place_left_out(jobs, project, home)
        # A runtime may refuse to start if its config folder is absent.
        config_folders.make(home)
        yield [job.installer for job in jobs]


def _place_left_out(jobs: list[Job], project: Path, home: Home) -> None:
    """Copy the kinds of part that users get another way, and the files that belong to no part, which those may need."""
    left_out = set.intersection(*(set(job.installer.leaves_out) for job in jobs))
    if not left_out:
        return
    pack, installed = jobs[0].pack, parts_of(read_installed(project, home.env))
    installers_own = set()
    for key, part in parts_of(pack).items():
        if key.kind not in left_out or counterpart(key, installed):
            installers_own.update([part.file, *part.beside])
    for file in pack.files:
        if file not in installers_own and not file.destination(project, home.path).exists():
            file.place(project, home.path)


def _require_runnable_release(pack: Pack, runtime: str) -> None:
    """On a release that the pack is not meant for, neither a failure nor a pass would say anything of the pack."""
    reading, adapter = pack.readings.get(runtime), adapter_for(runtime)
    if reading and not reading.can_run:
        line = release_line(adapter.tested_version)
        raise NotRun(
            f"the pack is meant only for {adapter.title} {reading.releases}, which RUNTIME cannot drive; "
            f"FAST and FULL judge it. If it serves {adapter.title} {line}, add {line} to `runtimes` in olympus.yaml"
        )


def covering(offers: Mapping[Job, set[Key]]) -> list[Job]:
    """A few of the jobs that together install all that any of them does, the largest first."""
    chosen: list[Job] = []
    covered: set[Key] = set()
    for job, keys in sorted(offers.items(), key=lambda offer: -len(offer[1])):
        # A scope has its own way to give settings, so the same pack in two scopes may differ in those.
        if not chosen or any(key not in covered and key.kind not in SHARED_KINDS for key in keys):
            chosen.append(job)
            covered |= keys
    return chosen


def _scope_of_files(pack: Pack) -> InstallScope:
    return "global" if pack.files and all(file.scope == "home" for file in pack.files) else "project"


def _serving(pack: Pack, scratch: Path, runtime: str, scope: InstallScope) -> list[Job]:
    offers = {}
    for installer in listed(pack.setup.config.installer):
        job = Job(pack, installer, scratch)
        if installer.scope == scope and _can_run(installer):
            footprint, _ = trial_install(job)
            if runtime in footprint.runtimes:
                offers[job] = {key for key in footprint.parts if key.runtime in (runtime, SHARED)}
    return covering(offers)


def _can_run(installer: Installer) -> bool:
    try:
        for tool in installer.requires:
            check_tool(tool)
    except NotRun:
        return False
    return installer.platform in (None, sys.platform)
