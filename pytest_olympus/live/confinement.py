"""What a real model's commands may see: their trial, the system and the programs on PATH, but nothing of the user's."""

from __future__ import annotations

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pytest_olympus.adapters import adapters, programs
from pytest_olympus.errors import NotRun
from pytest_olympus.pack.config.live import Live
from pytest_olympus.pack.config.setup import Setup, real_path
from pytest_olympus.sandbox.confinement.policy import Confinement, homes
from pytest_olympus.sandbox.git import repository_of
from pytest_olympus.sandbox.processes.process import run
from pytest_olympus.sandbox.tools import find_program
from pytest_olympus.sandbox.version_managers import past_shims

_PRIVATE = ("/home", "/root", "/mnt", "/media", "/run", "/tmp", "/var/tmp")
_USER_FOLDERS = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR")
_BESIDE_BIN = ("lib", "lib64", "libexec", "pyvenv.cfg")
_NAME_SERVERS = Path("/etc/resolv.conf")


def require_confinement(settings: Live) -> None:
    fault = confinement_fault()
    if fault and not settings.unconfined:
        raise NotRun(
            f"a real model's commands cannot be confined here: {fault}. "
            "On a machine that holds nothing else of value, set `live.unconfined: true`"
        )


@cache
def confinement_fault() -> str | None:
    """Why this machine cannot confine a trial, or None if it can."""
    if sys.platform != "linux":
        return "that takes Linux"
    program = _bubblewrap()
    if program is None:
        return "install bubblewrap"
    result = run(["true"], cwd=Path("/"), confinement=Confinement((), bubblewrap=program))
    return f"bubblewrap needs user namespaces, and says: {result.stderr.strip()}" if result.exit else None


def confinement_of(trial: Path, setup: Setup, settings: Live, scratch: Path) -> Confinement | None:
    """For the trial's folder, once the pack is installed in it. None if this machine cannot confine."""
    if confinement_fault():
        return None
    hidden = _hidden_folders(setup, scratch)
    copies = _copies_in_use(trial, scratch)
    for copy in copies:
        hidden += [file for file in copy.rglob(".env*") if file.is_file() and not file.is_symlink()]
    readable = [*copies, _NAME_SERVERS, *_program_folders()]
    readable += [setup.base / os.path.expanduser(name) for name in settings.readable]
    # PATH may name the home itself.
    readable = [Path(os.path.abspath(path)) for path in readable if real_path(path) not in hidden]
    return Confinement((real_path(trial),), hidden=tuple(hidden), readable=tuple(readable), bubblewrap=_bubblewrap())


def _bubblewrap() -> str | None:
    found = [shutil.which("bwrap"), *(adapter.live.bundled_bubblewrap() for adapter in adapters())]
    return next((os.path.abspath(program) for program in found if program), None)


def _hidden_folders(setup: Setup, scratch: Path) -> list[Path]:
    """The checkout is among them: it may hold a .env file, and it holds what the cases expect."""
    variables = [*_USER_FOLDERS, *(name for adapter in adapters() for name in adapter.home_variables)]
    folders = [*map(Path, _PRIVATE), *homes(), Path(tempfile.gettempdir()), scratch.parent, Path.cwd()]
    folders += [Path(os.environ[name]) for name in variables if os.environ.get(name)]
    folders += [setup.source, setup.base, repository_of(setup.source) or setup.source]
    real = dict.fromkeys(map(real_path, folders))
    return [folder for folder in real if folder.is_dir() and folder != folder.parent]


def _copies_in_use(trial: Path, scratch: Path) -> list[Path]:
    """An installer may have linked to its copy of the source, or written that copy's path into a config."""
    mention = re.compile(re.escape(os.fsencode(scratch)) + rb"/([\w-]+)")
    names: set[bytes] = set()
    for path in trial.rglob("*"):
        if path.is_symlink():
            names.update(mention.findall(os.fsencode(real_path(path))))
        elif path.is_file():
            names.update(mention.findall(path.read_bytes()))
    return [scratch / name.decode() for name in sorted(names)]


def _program_folders() -> Iterator[Path]:
    """The folders on PATH and what their programs load. Never all of a prefix: ~/.local and ~/.cargo hold logins."""
    on_path = past_shims(os.environ.get("PATH", os.defpath)).split(os.pathsep)
    folders = [Path(name) for name in on_path if os.path.isabs(name)]
    for program in [sys.executable, *filter(None, map(find_program, [*programs(), "node", "git"]))]:
        folders += [Path(program).absolute().parent, real_path(Path(program)).parent]
    for folder in dict.fromkeys(folders):
        yield folder
        yield from (parent for parent in folder.parents if parent.name == "node_modules")
        if folder.name == "bin":
            yield from (folder.with_name(name) for name in _BESIDE_BIN)
