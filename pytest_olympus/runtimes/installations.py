"""The pack, installed once in each of its scopes, for all the checks of a runtime's standard suite."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from pytest_olympus.errors import NotRun, OlympusError
from pytest_olympus.findings import Finding
from pytest_olympus.installers.deploy import NotInScope, scopes
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.ahead import Batches, Upcoming
from pytest_olympus.runtimes.batch import Passed
from pytest_olympus.runtimes.checks import CheckContext
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.runtime import Attach
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

InstallationT = TypeVar("InstallationT")
ContextT = TypeVar("ContextT", bound=CheckContext[Any])
Passes = Mapping[InstallScope | None, Passed]


class Installations(ABC, Generic[InstallationT, ContextT]):
    """A scope is installed when a check first needs it, and stays so until `close`."""

    def __init__(self, pack: Pack, scratch: Path, server: ModelServer) -> None:
        self.pack, self.scratch, self.server = pack, scratch, server
        self._by_scope: dict[InstallScope | None, InstallationT | OlympusError] = {}
        self._batches: dict[InstallScope | None, Batches] = {}
        self._started: set[InstallScope | None] = set()
        self._owned = ExitStack()

    @abstractmethod
    def _install(
        self, project: GitProject, home: Home, scope: InstallScope | None
    ) -> AbstractContextManager[InstallationT]:
        """Install the pack in `scope`, or else in its usual one."""

    @abstractmethod
    def _open(
        self, installation: InstallationT, scope: InstallScope, model: ScriptedModel, attach: Attach
    ) -> AbstractContextManager[ContextT]:
        """A context for one check. Leaving it ends the check's sessions."""

    def _allows_batches(self, installation: InstallationT) -> bool:
        """False if a check could pass in company where it fails alone."""
        return True

    def _tidy(self, installation: InstallationT) -> None:
        """Called after a check or a batch, when no session is running. It may restart the runtime."""

    @contextmanager
    def context(self, scope: InstallScope | None, model: ScriptedModel, attach: Attach) -> Iterator[ContextT]:
        """A context for one check in one scope, which has the runtime to itself."""
        self.end_batches()
        try:
            with self._open_in(scope, model, attach) as context:
                yield context
        except OlympusError:
            with suppress(OlympusError):
                self._tidy(self._installation(scope))
            raise
        if model.requests:
            self._tidy(self._installation(scope))

    def play_ahead(self, scope: InstallScope | None, upcoming: Upcoming) -> Passed | None:
        """The running test's pass in a batch with the next ones. After None, the runtime is idle: run it alone.

        Call it outside the test's time limit, since it may wait for the others.
        """
        if scope not in self._started:
            self._started.add(scope)
            # The runtime starts here, on one thread. If it cannot, each check will say so in its own turn.
            with suppress(OlympusError), self.server.playing() as model, self.context(scope, model, _discard):
                if self._allows_batches(installation := self._installation(scope)):
                    tidy = partial(self._tidy, installation)
                    self._batches[scope] = Batches(self.server, partial(self._open_in, scope), tidy)
        passed = self._batches[scope].result(upcoming) if scope in self._batches else None
        if passed is None:
            self.end_batches()
        return passed

    def play_ahead_in_every_scope(self, upcoming: Upcoming) -> Passes:
        """As `play_ahead`. Give the passes to `check_every_scope`."""
        passes = {}
        with suppress(OlympusError):  # the check will meet it again
            for scope in self._served_scopes():
                if passed := self.play_ahead(scope, upcoming):
                    passes[scope] = passed
        return passes

    def end_batches(self) -> None:
        for batches in self._batches.values():
            batches.close()

    def check_every_scope(
        self, check: Callable[[ContextT], Iterable[Finding]], attach: Attach, passes: Passes | None = None
    ) -> Iterator[Finding]:
        """The findings in every scope. Raises NotRun after them, if a scope could not be tried.

        The check is not run again in a scope of `passes`, in which it has passed in a batch.
        """
        served = self._served_scopes()
        found: dict[Finding, set[InstallScope | None]] = {}
        untried = None
        for scope in served:
            if passes and (passed := passes.get(scope)):
                for finding in passed.report(_named_by(scope, attach)):
                    found.setdefault(finding, set()).add(scope)
                continue
            with self.server.playing() as model, self.context(scope, model, _named_by(scope, attach)) as context:
                try:
                    for finding in check(context):
                        found.setdefault(finding, set()).add(scope)
                except NotRun as reason:
                    untried = reason
                model.raise_faults()
        for finding, where in found.items():
            if len(where) == len(served):
                yield finding
            else:
                yield msgspec.structs.replace(finding, message=f"in the {where.pop()} scope, {finding.message}")
        if untried:
            raise untried

    def close(self) -> None:
        with self._owned:
            for batches in self._batches.values():
                batches.close(patient=False)

    def _open_in(
        self, scope: InstallScope | None, model: ScriptedModel, attach: Attach
    ) -> AbstractContextManager[ContextT]:
        return self._open(self._installation(scope), scope or scopes(self.pack)[0], model, attach)

    def _served_scopes(self) -> list[InstallScope | None]:
        """The scopes in which this runtime's files are installed. If there is none, None stands for a plain copy."""
        served: list[InstallScope | None] = []
        for scope in scopes(self.pack):
            try:
                self._installation(scope)
            except NotInScope:
                continue
            served.append(scope)
        return served or [None]

    def _installation(self, scope: InstallScope | None) -> InstallationT:
        if scope not in self._by_scope:
            folder = self._owned.enter_context(disposable_folder(scope or "copy"))
            home = Home.create(folder)
            for variable, value in self.pack.setup.config.mcp_env.items():
                home.env.setdefault(variable, value)
            project = GitProject.create(folder / "project", env=home.env)
            try:
                self._by_scope[scope] = self._owned.enter_context(self._install(project, home, scope))
            except OlympusError as error:  # kept, so that a failing installer runs once and not for every check
                self._by_scope[scope] = error
        installation = self._by_scope[scope]
        if isinstance(installation, OlympusError):
            raise installation
        return installation


def _discard(name: str, data: object) -> None:
    pass


def _named_by(scope: InstallScope | None, attach: Attach) -> Attach:
    """Keeps the artifacts of the global scope apart from those of the project's."""
    if scope != "global":
        return attach
    return lambda name, data: attach(name.replace("-", "-global-", 1), data)
