"""Fixtures for real Codex."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_olympus.codex.driver.runtime import CodexRuntime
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
    from pytest_olympus.codex.driver.runtime import CodexRuntime
    from pytest_olympus.fixtures.evidence import evidence_of
    from pytest_olympus.qualification.selection.requirements import require
    from pytest_olympus.qualification.subject import subject_of

    require(request.config, "codex")
    scratch, scope = subject_of(request.config).scratch, getattr(request, "param", None)
    with installed(pack, scratch, git_project, xdg_home, olympus_model_server, scope) as service:
        evidence = evidence_of(request.node)
        evidence.rests_on("RUNTIME")
        yield CodexRuntime(service, scripted_model, evidence.attach)
