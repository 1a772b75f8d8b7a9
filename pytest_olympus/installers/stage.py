"""A disposable project and home in which an installer is watched."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, config_folders
from pytest_olympus.installers.commands import Commands, Job
from pytest_olympus.installers.copies import source_copy
from pytest_olympus.installers.mirror import Mirror, plan_of
from pytest_olympus.installers.refusals import HOME_CACHES
from pytest_olympus.installers.repeats import FreshInstall
from pytest_olympus.installers.step import Step
from pytest_olympus.installers.timestamps import await_unused_second
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_installed
from pytest_olympus.sandbox.folders import remove_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import Result
from pytest_olympus.sandbox.project import GitProject
from pytest_olympus.sandbox.snapshot import Snapshot, snapshot
from pytest_olympus.sandbox.stamps import stamps

T = TypeVar("T")

_SCRATCH = frozenset({"tmp", "mocks", *(f"home/{name}" for name in HOME_CACHES)})
# `git status` rewrites the index. A change to what is staged shows in the dirty worktree's scenario.
UNWATCHED = _SCRATCH | {"project/.git/index", "project/.git/worktrees"}
HOOKS = "project/.git/hooks"


class Stage:
    """`folder` holds `project` and `home`. A *place* is a path relative to it, such as `project/AGENTS.md`."""

    def __init__(self, job: Job, source: Mirror, folder: Path) -> None:
        self.source, self.folder = source, folder
        self.strayed: list[Step] = []
        """The steps in which a write was refused."""
        self.cited: dict[Step, list[Finding]] = {}
        """The steps on which findings rest."""
        self.fresh_install: FreshInstall | None = None
        """What other stages have seen of this entry's install, if this one may make use of that."""
        self.over_own_file: dict[str, Step] = {}
        """By place, the installs that met one file of the user's there. The stages of an entry share these."""
        self._last: Snapshot | None = None
        self.home = Home.create(folder)
        (self.home.path / "Library").mkdir()
        config_folders.set_out(job, self.home)
        self.project = GitProject.create(folder / "project")
        # `git init` makes these, so an installer may count on them.
        for place in (HOOKS, "project/.git/info"):
            (folder / place).mkdir(exist_ok=True)
        self.take_on(job, self.project.path)

    def take_on(self, job: Job, target: Path) -> None:
        self.job, self.installer, self.target = job, job.installer, target
        self.commands = Commands(job, self.source.folder, target, self.home)

    @property
    def root(self) -> str:
        """The place of the installer's scope."""
        return self.target.name if self.installer.scope == "project" else "home"

    @property
    def later_commands(self) -> dict[str, Sequence[str]]:
        """Those that write after an install, by what messages call them."""
        entry = self.installer
        commands = {"a second install": entry.install, "an update": entry.update, "an uninstall": entry.uninstall}
        return {what: command for what, command in commands.items() if command}

    def snapshot(self) -> Snapshot:
        self._last = snapshot(self.folder, UNWATCHED, self._last)
        return self._last

    def run(self, command: Sequence[str]) -> Step:
        """Any exit code is an answer, but a command that hangs or dies of a signal is a PackFault."""
        before = self.snapshot()
        await_unused_second(before.entries)
        step = self.step_since(before, self.commands.run(command))
        if step.result.exit < 0:
            raise step.fault(codes.FAILED, "the command was ended by a signal")
        return step

    def step_since(self, before: Snapshot, result: Result) -> Step:
        step = Step(result, before, self.snapshot(), self.commands.refused(), self.cited)
        if result.refused_writes:
            self.strayed.append(step)
        if result.timed_out:
            raise step.fault(codes.FAILED, f"the command took more than its `timeout` of {self.installer.timeout:g} s")
        return step

    def succeed(self, command: Sequence[str], what: str) -> Step:
        step = self.run(command)
        step.require_success(what)
        return step

    def install(self) -> Step:
        """A fresh install. One that is known to repeat itself exactly is not run: its files are put in place."""
        known = self.fresh_install
        if known and known.is_repeatable and known.starts_alike(before := self.snapshot()):
            known.repeat_in(self.folder)
            return Step(known.first.result, before, self.snapshot(), cited=self.cited)
        step = self.succeed(self.installer.install, "a fresh install")
        if known and not self._has_unwatched_state():
            known.compare(step)
        return step

    def _has_unwatched_state(self) -> bool:
        """Whether a command has left something in a cache, a temp folder or the source, on which a later may count."""
        return any(stamps(self.folder / place) for place in _SCRATCH - {"mocks"}) or bool(self.source.changed())

    def read(self) -> Pack:
        """What the runtimes would load now."""
        return read_installed(self.target, self.commands.env, self.job.pack.setup.config.runtimes)

    def place_of(self, file: PackFile) -> str:
        return Path(os.path.relpath(file.path, self.folder)).as_posix()

    def trials(self, cases: Iterable[T]) -> Iterator[T]:
        """Each case, with the stage put back as it is now before all but the first."""
        cases = list(cases)
        if len(cases) < 2:
            yield from cases
            return
        with self.saved() as state:
            yield cases[0]
            for case in cases[1:]:
                state.restore()
                yield case

    @contextmanager
    def saved(self) -> Iterator[Mirror]:
        """Gives a mirror whose `restore()` puts the stage back as it is now."""
        kept = Path(tempfile.mkdtemp(prefix="saved-", dir=self.job.scratch))
        try:
            Mirror.create(kept, plan_of(self.folder, _SCRATCH))
            yield Mirror(self.folder, plan_of(kept), _SCRATCH)
        finally:
            remove_folder(kept)


@contextmanager
def staged(job: Job, folder: Path) -> Iterator[Stage]:
    with source_copy(job.pack.setup, job.scratch) as source:
        yield Stage(job, source, folder)


def name_of(place: str) -> str:
    """A place as findings name it: from the project, or from `~`."""
    top, _, rest = place.partition("/")
    if rest and top == "project":
        return rest
    if rest and top == "home":
        return f"~/{rest}"
    return f"../{place}"
