"""Puts the programs behind a version manager's shims on a child's PATH.

The shims of mise, asdf, Volta and rustup find their programs through the real home, which no child gets. So the manager
is asked once, as the user, where the programs are. A child learns those folders, and none of the manager's settings,
which can hold secrets. The shims of pyenv and its kin name their own root, and work as they are.
"""

from __future__ import annotations

import os
import shutil
from functools import cache
from pathlib import Path

from pytest_olympus.errors import OlympusError
from pytest_olympus.sandbox.environment import user_environment
from pytest_olympus.sandbox.processes.process import run

_NO_DOWNLOADS = {"MISE_OFFLINE": "1", "RUSTUP_AUTO_INSTALL": "0"}
_ASDF_MARK = b"# asdf-plugin:"


def past_shims(path: str) -> str:
    """`path`, with the real programs' folders in the place of the shims. The current folder decides their versions."""
    given = path.split(os.pathsep)
    folders = []
    for folder in given:
        for real in _folders_for(folder):
            # A shim can stand for the system's own program, whose folder must keep its place.
            if real == folder or real not in given:
                folders.append(real)
    return os.pathsep.join(folders)


@cache
def _folders_for(entry: str) -> list[str]:
    """What takes the place of one entry of PATH. A folder that holds more than shims stays, after the real ones."""
    folder = Path(entry)
    if not folder.is_absolute():
        return [entry]
    try:
        if folder.name == "shims":
            return _behind_shims_folder(folder) or [entry]
        return [*_behind_volta(folder), *_behind_rustup(folder), entry]
    except OSError:
        return [entry]


def _behind_shims_folder(folder: Path) -> list[str]:
    shims = sorted(folder.iterdir())
    if shims and shims[0].resolve().name == "mise":
        return _ask(shims[0].resolve(), "bin-paths")
    if folder.parent.name == "mise":  # on Windows its shims are not links
        return _ask("mise", "bin-paths")
    # An asdf shim lists the plugins and versions that have it, so one name stands for all with the same list.
    names: dict[tuple[bytes, ...], str] = {}
    for shim in filter(Path.is_file, shims):
        with shim.open("rb") as file:
            marks = tuple(line for line in file.read(4096).splitlines() if line.startswith(_ASDF_MARK))
        if not marks:
            break
        names.setdefault(marks, shim.name)
    return _ask_which("asdf", list(names.values()))


def _behind_volta(folder: Path) -> list[str]:
    if os.path.basename(os.path.realpath(folder / "node")) != "volta-shim":
        return []
    shim = (folder / "node").resolve()
    names = [path.name for path in sorted(folder.iterdir()) if path.is_symlink() and path.resolve() == shim]
    # Node's folder also has an npm, which must not hide the one that the user chose.
    return _ask_which(shim.with_name("volta"), sorted(names, key=lambda name: name in ("node", "npx")))


def _behind_rustup(folder: Path) -> list[str]:
    rustup = shutil.which("rustup", path=folder)
    # Asked without a home of its own, rustup would make one.
    if rustup and os.path.isdir(os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")):
        return _ask_which(rustup, ["cargo"])
    return []


def _ask_which(manager: str | Path, names: list[str]) -> list[str]:
    folders: list[str] = []
    for name in names:
        folders += map(os.path.dirname, _ask(manager, "which", name))
    return list(dict.fromkeys(folders))


def _ask(manager: str | Path, *question: str) -> list[str]:
    """The paths that it prints. If it has no answer, the shims are left to fail with their own message."""
    try:
        result = run([manager, *question], env=user_environment() | _NO_DOWNLOADS)
    except OlympusError:
        return []
    if result.exit:
        return []
    return [line for line in result.stdout.splitlines() if os.path.isabs(line)]
