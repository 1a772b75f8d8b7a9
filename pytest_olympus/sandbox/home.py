"""A disposable home, and the whole environment of the processes that live in it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from pytest_olympus.adapters import adapters
from pytest_olympus.sandbox.confinement.policy import Confinement
from pytest_olympus.sandbox.environment import base_environment
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.mocks import Mocks
from pytest_olympus.sandbox.snapshot import Snapshot, snapshot
from pytest_olympus.sandbox.version_managers import past_shims

_FOLDERS = {
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
    "XDG_CACHE_HOME": ".cache",
    "APPDATA": "AppData/Roaming",
    "LOCALAPPDATA": "AppData/Local",
}


@dataclass(frozen=True)
class Home:
    """`path` is the home. `env` is a whole child environment, with `mocks` first on PATH; a test may add to it."""

    path: Path
    temp: Path
    mocks: Mocks
    env: dict[str, str]
    confinement: Confinement | None = None
    """What binds a runtime that is started in this home."""

    @classmethod
    def create(cls, folder: Path) -> Home:
        """Make `home`, `tmp` and `mocks` in `folder`. A runtime may warn if its home lies below its temp folder."""
        folder = folder.absolute()
        path, temp = folder / "home", folder / "tmp"
        path.mkdir(parents=True)
        temp.mkdir(mode=0o700)
        folders = dict(_FOLDERS)
        for adapter in adapters():
            folders |= adapter.home_variables
        for name in (".local", "AppData", *folders.values()):
            os.mkdir(f"{path}/{name}")
        mocks = Mocks(folder / "mocks")
        env = base_environment() | {variable: str(path / name) for variable, name in folders.items()}
        env |= dict.fromkeys(("HOME", "USERPROFILE"), str(path))
        env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP", "XDG_RUNTIME_DIR"), str(temp))
        env |= {"PATH": mocks.first_on(past_shims(env["PATH"])), "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
        if path.drive:
            env |= {"HOMEDRIVE": path.drive, "HOMEPATH": str(path).removeprefix(path.drive)}
        return cls(path, temp, mocks, env)

    def write(self, name: str, text: str | bytes) -> Path:
        return write_file(self.path, name, text)

    def snapshot(self) -> Snapshot:
        return snapshot(self.path)
