"""Disposable copies of a source, with `prepare` run in them, lent to one user at a time."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import msgspec

from pytest_olympus.errors import InputError, NotRun, PackFault
from pytest_olympus.evidence.gaps import require_whole_at
from pytest_olympus.installers.checkout import make_git_folder, plan_built, plan_checkout, share_history
from pytest_olympus.installers.commands import run_in_source
from pytest_olympus.installers.mirror import Mirror, Plan, plan_of
from pytest_olympus.installers.once import checkout_of, once
from pytest_olympus.installers.refusals import describe_stray, require_network, stray_writes
from pytest_olympus.pack.config.installer import EarlierRelease
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.sandbox.folders import remove_folder
from pytest_olympus.sandbox.git import repository_of
from pytest_olympus.sandbox.home import Home


@dataclass
class _Stock:
    plan: Plan
    idle: list[Mirror] = field(default_factory=list)


_stocks: dict[tuple[Path, Path], _Stock] = {}


def prepared_copy(setup: Setup, scratch: Path) -> Path:
    """The one copy in which `prepare` ran, for reading only. If it failed, this raises the same error every time."""

    def prepare(folder: Path) -> None:
        source = Mirror.create(folder / "source", _plan_as_saved(setup, scratch)).folder
        home = Home.create(folder)
        for command in commands:
            _run_prepare(command, setup, source, home)

    commands = setup.config.prepare_commands
    return once(scratch, f"prepared {setup.source}", prepare, setup.config.timeout * len(commands)) / "source"


def _run_prepare(command: list[str], setup: Setup, source: Path, home: Home) -> None:
    if re.fullmatch(r"[\w.+-]+", command[0]) and not shutil.which(command[0], path=home.env["PATH"]):
        raise NotRun(f"`prepare` needs {command[0]}, which is not on PATH")
    result = run_in_source(command, source, home, setup.config.timeout, copy_of=setup.source)
    if strays := stray_writes(result):
        raise PackFault(f"`prepare` {describe_stray(strays[0])}: {result.describe()}")
    require_network(result, "`prepare`")
    if result.exit:
        raise PackFault(
            f"`prepare` failed in a copy of the source, which has none of the files that Git ignores: "
            f"{result.describe()}\nNothing else is judged until it works. If it is only slow, raise `timeout`."
        )


@contextmanager
def source_copy(setup: Setup, scratch: Path) -> Iterator[Mirror]:
    """A copy that is the caller's own until the block ends. What an earlier user did to it has been undone."""
    stock = _stock(setup, scratch)
    if stock.idle:
        copy = stock.idle.pop()
        copy.restore()
    else:
        copy = kept_copy(setup, scratch)
    try:
        yield copy
    finally:
        stock.idle.append(copy)


def kept_copy(setup: Setup, scratch: Path) -> Mirror:
    """A new copy, which lasts as long as `scratch`."""
    plan = _stock(setup, scratch).plan
    return Mirror.create(Path(tempfile.mkdtemp(prefix="copy-", dir=scratch), "source"), plan)


def written_in(copy: Mirror) -> list[str]:
    """What has changed in a copy, less what Git and interpreters keep for themselves."""
    return [name for name in copy.changed() if not {".git", "__pycache__", ".cache"}.intersection(name.split("/"))]


@contextmanager
def turned_back(copy: Mirror, setup: Setup, release: EarlierRelease, scratch: Path) -> Iterator[Mirror]:
    """Put an earlier release at the copy's path for the block, as in a checkout that is pulled later."""
    plan = _stock(_setup_of(release, setup, scratch), scratch).plan
    path = copy.folder
    with copy.moved_to(path.with_name("today")):
        try:
            yield Mirror.create(path, plan)
        finally:
            remove_folder(path)


def _setup_of(release: EarlierRelease, setup: Setup, scratch: Path) -> Setup:
    if release.ref is None:
        folder = (setup.base / release.label).resolve()
        if not folder.is_dir():
            raise InputError(f"upgrade_from: there is no folder {release.label}", *setup.place("installer"))
        return Setup(folder, msgspec.structs.replace(setup.config, prepare=None))
    earlier = replace(setup, source=checkout_of(setup.source, release.ref, scratch))
    require_whole_at(release.ref, earlier)
    return earlier


def _stock(setup: Setup, scratch: Path) -> _Stock:
    key = scratch, setup.source
    if key not in _stocks:
        built = setup.config.prepare is not None
        _stocks[key] = _Stock(plan_built(prepared_copy(setup, scratch)) if built else _plan_as_saved(setup, scratch))
    return _stocks[key]


def _plan_as_saved(setup: Setup, scratch: Path) -> Plan:
    pack_files: list[Path] = []
    if setup.config.layout != "installed":
        with suppress(InputError):  # there may be no pack until `prepare` has run
            pack_files = [file.path for file in read_pack(setup).files]
    repository = repository_of(setup.source)
    plan = plan_checkout(setup.source, repository, pack_files)
    if repository:
        # Release folders mostly lie in the same repository, whose history is the dear part.
        shared = once(scratch, f"history {repository}", partial(share_history, repository))
        make = partial(make_git_folder, setup.source, repository, shared)
        plan |= plan_of(once(scratch, f"index {setup.source}", make))
    return plan
