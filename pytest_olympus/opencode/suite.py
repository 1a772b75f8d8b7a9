"""The `opencode` suite: real OpenCode loads the pack, and runs it as declared under the scripted model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.fixtures.upcoming import in_batches, upcoming
from pytest_olympus.opencode.checks import (
    additions,
    inputs,
    loading,
    mcp,
    parts,
    permissions,
    playing,
    running,
    session,
    subjects,
)
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.checks.installations import OpenCodeInstallations
from pytest_olympus.opencode.driver.pool import ServicePool
from pytest_olympus.opencode.reader.model import External, Plugin
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.context_budgets import context_budgets
from pytest_olympus.pack.expected_actions import actions_for, read_only_agents
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.qualification.selection.requirements import require
from pytest_olympus.qualification.subject import subject_of
from pytest_olympus.runtimes.batch import Check
from pytest_olympus.runtimes.installations import Passes

RunCheck = Callable[..., None]
_depends = pytest.mark.olympus_depends.with_args

pytestmark = [
    pytest.mark.runtime,
    pytest.mark.olympus_when.with_args(lambda pack: pack.opencode is not None),
    pytest.mark.olympus_requires("opencode"),
]


@pytest.fixture(scope="module")
def installations(
    pytestconfig: pytest.Config, pack: Pack, olympus_opencode_pool: ServicePool
) -> Iterator[OpenCodeInstallations]:
    with closing(OpenCodeInstallations(pack, subject_of(pytestconfig).scratch, olympus_opencode_pool)) as made:
        yield made


@pytest.fixture
def run_check(request: pytest.FixtureRequest, installations: OpenCodeInstallations, evidence: Evidence) -> RunCheck:
    """Judge a check, with these arguments, in each scope that the pack is meant for."""
    evidence.rests_on("RUNTIME")
    passes = request.getfixturevalue("played_ahead") if "played_ahead" in request.fixturenames else None

    def run(check: Callable[..., Iterable[Finding]], *args: object) -> None:
        __tracebackhide__ = True
        evidence.judge(installations.check_every_scope(lambda context: check(context, *args), evidence.attach, passes))

    return run


@pytest.fixture
def played_ahead(request: pytest.FixtureRequest, installations: OpenCodeInstallations) -> Passes:
    def check_for(**parameters: object) -> Check:
        """What the test, given these parameters, would hand to `run_check`."""
        handed: list[Any] = []
        request.function(lambda *arguments: handed.extend(arguments), **parameters)
        check, *args = handed
        return lambda context: check(context, *args)

    return installations.play_ahead_in_every_scope(upcoming(request.node, check_for))


def _for_agent(
    context: OpenCodeContext, check: Callable[[OpenCodeContext, str], Iterator[Finding]], name: str
) -> Iterator[Finding]:
    return check(context, context.agent_id(name))


def _each(name: str, select: Callable[[Any], Any]) -> pytest.MarkDecorator:
    return pytest.mark.olympus_each(name, lambda pack: select(pack) if pack.opencode else ())


def _agents_to_run(pack: Pack) -> list[str]:
    """The pack's own, and any of OpenCode's that has a budget."""
    assert pack.opencode
    budgeted = [name for name in context_budgets(pack.setup) if name in pack.opencode.roster]
    return list(dict.fromkeys([*pack.agents, *budgeted]))


def _may_register_agents(pack: Pack) -> bool:
    return any(plugin.changes_agents or plugin.external for plugin in subjects.plugins(pack).values())


def _expects_of_agents(pack: Pack) -> bool:
    expect = pack.setup.config.expect
    return bool(expect.agents or expect.permissions or expect.roster)


def _external(pack: Pack, mode: str | None, *kinds: str) -> dict[str, External]:
    parts = pack.opencode.external if pack.opencode and pack.setup.config.external == mode else ()
    return {f"{part.kind}:{part.name}": part for part in parts if not kinds or part.kind in kinds}


def test_roster(run_check: RunCheck, pack: Pack, pytestconfig: pytest.Config) -> None:
    run_check(loading.roster)
    # An installer that cannot run here leaves its scope untried.
    for installer in listed(pack.setup.config.installer):
        require(pytestconfig, *installer.requires, platform=installer.platform)


@_each("agent", lambda pack: [*pack.agents, *pack.opencode.dropped])
@_depends(inputs.of_agent)
def test_agent_loads(run_check: RunCheck, agent: str) -> None:
    run_check(_for_agent, loading.agent, agent)


@_each("agent", _agents_to_run)
@_depends(inputs.of_agent)
@in_batches
def test_agent_runs(run_check: RunCheck, agent: str) -> None:
    run_check(_for_agent, running.agent, agent)


@pytest.mark.olympus_when.with_args(_may_register_agents)
@pytest.mark.timeout(600)
def test_plugin_agents_run(run_check: RunCheck) -> None:
    run_check(running.plugin_agents)


@_each("agent", subjects.tool_users)
@_depends(inputs.of_agent)
@in_batches
def test_delegation(run_check: RunCheck, agent: str) -> None:
    run_check(_for_agent, running.delegation, agent)


@_each("agent", lambda pack: list(pack.agents))
@_depends(inputs.of_agent)
def test_decisions(run_check: RunCheck, agent: str) -> None:
    run_check(_for_agent, permissions.decisions, agent)


@_each("agent", subjects.guarded_editors)
@_depends(inputs.of_agent)
@in_batches
def test_edits(run_check: RunCheck, agent: str) -> None:
    run_check(_for_agent, permissions.edits, agent)


@pytest.mark.olympus_when.with_args(_expects_of_agents)
def test_expectations(run_check: RunCheck) -> None:
    run_check(loading.expected)


@_each("agent", lambda pack: read_only_agents(pack, "opencode"))
@in_batches
def test_read_only(run_check: RunCheck, agent: str) -> None:
    run_check(_for_agent, playing.read_only, agent)


@_each("index", lambda pack: actions_for(pack, "opencode"))
def test_action(run_check: RunCheck, index: int) -> None:
    run_check(playing.action, index)


@_each("command", lambda pack: list(pack.commands))
@_depends(inputs.of_command)
@in_batches
def test_command(run_check: RunCheck, command: str) -> None:
    run_check(running.command, command)


@_each("skill", lambda pack: pack.opencode.skills.keys())
@_depends(inputs.of_skill)
@in_batches
def test_skill(run_check: RunCheck, skill: str) -> None:
    run_check(parts.skill, skill)


@pytest.mark.olympus_when.with_args(subjects.instructions)
def test_instructions(run_check: RunCheck) -> None:
    run_check(parts.instructions)


@_each("plugin", subjects.plugins)
def test_plugin(run_check: RunCheck, plugin: Plugin) -> None:
    run_check(parts.plugin, plugin)


@_each("server", subjects.mcp_servers)
def test_mcp_server(run_check: RunCheck, server: str) -> None:
    run_check(mcp.server, server)


@_each("part", lambda pack: _external(pack, None) | _external(pack, "run", "instructions", "skills"))
def test_external(run_check: RunCheck, pack: Pack, part: External) -> None:
    if pack.setup.config.external is None:
        raise NotRun(f"The {part.kind} {part.name} needs the network. Set `external` to skip or run in olympus.yaml.")
    run_check(parts.fetched, part)


@pytest.mark.olympus_when.with_args(lambda pack: pack.setup.config.installer)
@pytest.mark.timeout(600)
def test_added_by_installer(run_check: RunCheck) -> None:
    run_check(additions.added)


@pytest.mark.timeout(600)
def test_session(run_check: RunCheck, olympus_opencode_pool: ServicePool) -> None:
    run_check(session.session, olympus_opencode_pool)
