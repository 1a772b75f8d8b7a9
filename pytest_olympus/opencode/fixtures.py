"""Fixtures for real OpenCode and for its mock."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_olympus.opencode.driver.pool import ServicePool
    from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
    from pytest_olympus.opencode.mock.program import MockOpenCode
    from pytest_olympus.pack.model import Pack
    from pytest_olympus.runtimes.model import ScriptedModel
    from pytest_olympus.runtimes.server import ModelServer
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.mocks import Mock


@pytest.fixture
def mock_opencode(xdg_home: Home, mock_cli: Callable[[str], Mock]) -> MockOpenCode:
    """An `opencode` that answers from the files that are really installed, and can play the real one's faults."""
    from pytest_olympus.opencode.mock.program import MockOpenCode

    mock_cli("opencode")
    return MockOpenCode(xdg_home)


@pytest.fixture(scope="session")
def olympus_opencode_pool(olympus_model_server: ModelServer) -> Iterator[ServicePool]:
    """The warm OpenCode service that this worker's tests share."""
    from contextlib import closing

    from pytest_olympus.opencode.driver.pool import ServicePool

    with closing(ServicePool(olympus_model_server)) as pool:
        yield pool


@pytest.fixture
def opencode_runtime(
    request: pytest.FixtureRequest,
    pack: Pack,
    olympus_work: Path,
    scripted_model: ScriptedModel,
    olympus_opencode_pool: ServicePool,
) -> Iterator[OpenCodeRuntime]:
    """Real OpenCode with the pack installed. An indirect parameter, "project" or "global", chooses the scope."""
    from contextlib import closing

    from pytest_olympus.fixtures.evidence import evidence_of
    from pytest_olympus.opencode.driver.installation import installed
    from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
    from pytest_olympus.qualification.selection.requirements import require
    from pytest_olympus.qualification.subject import subject_of
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.project import GitProject

    require(request.config, "opencode")
    evidence = evidence_of(request.node)
    evidence.rests_on("RUNTIME")
    # A test with a home of its own may put mocks or variables in it, which a shared service would not see.
    private = "xdg_home" in request.fixturenames
    home = request.getfixturevalue("xdg_home") if private else Home.create(olympus_work)
    if "git_project" in request.fixturenames:
        project = request.getfixturevalue("git_project")
    else:
        project = GitProject.create(olympus_work / "project", env=home.env)
    scratch, scope = subject_of(request.config).scratch, getattr(request, "param", None)
    with installed(pack, scratch, project, home, olympus_opencode_pool, scope) as installation:
        installation.private = private
        with closing(OpenCodeRuntime(installation, scripted_model, evidence.attach)) as runtime:
            yield runtime
