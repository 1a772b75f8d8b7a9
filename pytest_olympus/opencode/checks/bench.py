"""The pack, installed once in each of its scopes, for all the checks of the suite."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import msgspec

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.installers.deploy import NotInScope, scopes
from pytest_olympus.opencode.checks.trial import Trial
from pytest_olympus.opencode.driver.installation import Installation, installed
from pytest_olympus.opencode.driver.pool import ServicePool
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
from pytest_olympus.pack.config.installer import Scope
from pytest_olympus.pack.model import Pack
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

Proof = Callable[[Trial], Iterable[Finding]]


class Bench:
    def __init__(self, pack: Pack, scratch: Path, pool: ServicePool) -> None:
        self._pack, self._scratch, self._pool = pack, scratch, pool
        self._installations: dict[Scope | None, Installation] = {}
        self._owned = ExitStack()
        with self._owned:
            for scope in scopes(pack):
                with suppress(NotInScope):
                    self._install(scope)
            if not self._installations:
                self._install(None)
            self._owned = self._owned.pop_all()

    def close(self) -> None:
        self._owned.close()

    def prove(self, proof: Proof, attach: Callable[[str, object], None]) -> Iterator[Finding]:
        """The findings in every scope. Raises NotRun after them, if one could not be tried."""
        found: dict[Finding, list[str]] = {}
        untried = None
        for scope, installation in self._installations.items():
            with (
                self._pool.server.playing() as model,
                closing(OpenCodeRuntime(installation, model, _named_by(scope, attach))) as runtime,
            ):
                try:
                    for finding in proof(Trial(self._pack, runtime)):
                        found.setdefault(finding, []).append(str(scope))
                except NotRun as reason:
                    untried = reason
                model.raise_faults()
            installation.service.shed_memory()
        for finding, where in found.items():
            everywhere = len(set(where)) == len(self._installations)
            message = finding.message if everywhere else f"in the {where[0]} scope, {finding.message}"
            yield msgspec.structs.replace(finding, message=message)
        if untried:
            raise untried

    def _install(self, scope: Scope | None) -> None:
        folder = self._owned.enter_context(disposable_folder("opencode"))
        home = Home.create(folder)
        project = GitProject.create(folder / "project", env=home.env)
        installation = self._owned.enter_context(installed(self._pack, self._scratch, project, home, self._pool, scope))
        installation.private = True
        self._installations[scope] = installation


def _named_by(scope: Scope | None, attach: Callable[[str, object], None]) -> Callable[[str, object], None]:
    return lambda name, data: attach(name.replace("-", "-global-", 1) if scope == "global" else name, data)
