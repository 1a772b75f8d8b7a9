"""Fixtures for real Codex."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_olympus.codex.driver.runtime import CodexRuntime
    from pytest_olympus.codex.driver.service import CodexService
    from pytest_olympus.pack.config.installer import Scope
    from pytest_olympus.pack.model import Pack
    from pytest_olympus.runtimes.model import ScriptedModel
    from pytest_olympus.runtimes.server import ModelServer
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.project import GitProject


@pytest.fixture
def codex_runtime(
    request: pytest.FixtureRequest,
    pack: Pack,
    git_project: GitProject,
    xdg_home: Home,
    scripted_model: ScriptedModel,
    olympus_model_server: ModelServer,
) -> Iterator[CodexRuntime]:
    """Real Codex on an install of the pack, answered by `scripted_model`. An indirect parameter picks the scope."""
    from pytest_olympus.codex.driver.installation import installed
    from pytest_olympus.qualification.selection.requirements import require
    from pytest_olympus.qualification.subject import subject_of

    require(request.config, "codex")
    scratch, scope = subject_of(request.config).scratch, getattr(request, "param", None)
    with installed(pack, scratch, git_project, xdg_home, olympus_model_server, scope) as service:
        yield runtime_for(request.node, service, scripted_model)


@pytest.fixture(scope="module")
def olympus_codex_services(
    pytestconfig: pytest.Config, pack: Pack, olympus_model_server: ModelServer
) -> Iterator[Callable[[Scope], CodexService]]:
    """One Codex for each scope, shared by the standard checks. It ends with them: an idle Codex still uses CPU."""
    from functools import cache

    from pytest_olympus.codex.driver.installation import installed
    from pytest_olympus.errors import OlympusError
    from pytest_olympus.qualification.subject import subject_of
    from pytest_olympus.sandbox.folders import disposable_folder
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.project import GitProject

    @cache
    def install(scope: Scope) -> CodexService | OlympusError:
        folder = stack.enter_context(disposable_folder(f"codex-{scope}"))
        home = Home.create(folder)
        project = GitProject.create(folder / "project", env=home.env)
        scratch = subject_of(pytestconfig).scratch
        try:
            return stack.enter_context(installed(pack, scratch, project, home, olympus_model_server, scope))
        except OlympusError as error:  # kept, so that a failing installer runs once and not for every check
            return error

    def service_for(scope: Scope) -> CodexService:
        if isinstance(service := install(scope), OlympusError):
            raise service
        return service

    with ExitStack() as stack:
        yield service_for


def runtime_for(item: pytest.Item, service: CodexService, model: ScriptedModel) -> CodexRuntime:
    """A runtime that makes the test's evidence RUNTIME, and keeps each family that it joins."""
    from pytest_olympus.codex.driver.runtime import CodexRuntime
    from pytest_olympus.fixtures.evidence import evidence_of

    evidence = evidence_of(item)
    evidence.rests_on("RUNTIME")
    return CodexRuntime(service, model, evidence.attach)
