"""What a pytest run is about: the pack, its olympus.yaml, and the folder that the run's workers share."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_olympus.errors import InputError

if TYPE_CHECKING:
    from pytest_olympus.pack.config.setup import Setup
    from pytest_olympus.pack.model import Pack

SUBJECT = pytest.StashKey["Subject"]()


class Subject:
    """Outside a qualification nothing is read until it is asked for, so fixtures work where there is no pack."""

    def __init__(self, scratch: Path, setup: Setup | Path, *, qualifying: bool = False, builds: bool = True) -> None:
        self.scratch = scratch
        self.qualifying = qualifying
        self.builds = builds
        """Whether `prepare` and the installer may run to get the pack. In FAST they may not."""
        self.tools: dict[str, str] = {}
        """The versions of the programs that the running check has required."""
        self._setup = setup

    @cached_property
    def setup(self) -> Setup:
        from pytest_olympus.pack.config.load import find_setup

        return find_setup(self._setup) if isinstance(self._setup, Path) else self._setup

    @property
    def is_generated(self) -> bool:
        return self.setup.config.is_generated

    @cached_property
    def pack(self) -> Pack:
        self.setup.learn_secrets()
        if self.is_generated and self.builds:
            from pytest_olympus.installers.source import declared_pack

            return declared_pack(self.setup, self.scratch)
        from pytest_olympus.pack.reader import read_unbuilt

        return read_unbuilt(self.setup)

    @cached_property
    def saved_pack(self) -> Pack:
        """The pack as the source has it, before any command of its own has run."""
        from pytest_olympus.pack.model import Pack
        from pytest_olympus.pack.reader import read_unbuilt

        if not (self.is_generated and self.builds):
            return self.pack
        try:
            return read_unbuilt(self.setup)
        except InputError:  # `prepare` may make what is missing
            return Pack(self.setup)

    @property
    def is_unbuilt(self) -> bool:
        """There is nothing to read until a command of the pack's has run, and this run may not run it."""
        return self.is_generated and not self.builds and not self.pack.files


def subject_of(config: pytest.Config) -> Subject:
    if SUBJECT not in config.stash:
        config.stash[SUBJECT] = Subject(_shared_scratch(config), _start(config))
    return config.stash[SUBJECT]


def _shared_scratch(config: pytest.Config) -> Path:
    from pytest_olympus.sandbox.folders import new_folder, remove_folder

    shared = getattr(config, "workerinput", {}).get("olympus_scratch")
    if shared and Path(shared).is_dir():
        return Path(shared)
    scratch = new_folder("run")
    config.add_cleanup(lambda: remove_folder(scratch))
    return scratch


def _start(config: pytest.Config) -> Path:
    """Where the search for olympus.yaml begins: at the first path on the command line, if one leads to it."""
    from pytest_olympus.pack.config.load import nearest_file

    cwd = config.invocation_params.dir
    if config.args_source is pytest.Config.ArgsSource.ARGS and nearest_file(cwd) is None:
        path = (cwd / config.args[0].partition("::")[0]).resolve()
        if found := nearest_file(path if path.is_dir() else path.parent):
            return found.parent
    return cwd
