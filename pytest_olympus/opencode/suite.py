"""The `opencode` suite: real OpenCode loads the pack, and runs it as declared under the scripted model."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.opencode.checks import subjects

if TYPE_CHECKING:
    from pytest_olympus.opencode.checks.installations import OpenCodeInstallations
    from pytest_olympus.opencode.driver.pool import ServicePool
    from pytest_olympus.opencode.reader.model import External, Plugin
    from pytest_olympus.pack.model import Pack
    from pytest_olympus.qualification.results.evidence import Evidence

Prove = Callable[..., None]

pytestmark = [
    pytest.mark.runtime,
    pytest.mark.olympus_when.with_args(lambda pack: pack.opencode is not None),
    pytest.mark.olympus_requires("opencode"),
]


@pytest.fixture(scope="module")
def installations(
    pytestconfig: pytest.Config, pack: Pack, olympus_opencode_pool: ServicePool
) -> Iterator[OpenCodeInstallations]:
    from contextlib import closing

    from pytest_olympus.opencode.checks.installations import OpenCodeInstallations
    from pytest_olympus.qualification.subject import subject_of

    with closing(OpenCodeInstallations(pack, subject_of(pytestconfig).scratch, olympus_opencode_pool)) as made:
        yield made


@pytest.fixture
def prove(installations: OpenCodeInstallations, evidence: Evidence) -> Prove:
    """Judge a proof, with these arguments, in each scope that the pack is meant for."""
    evidence.rests_on("RUNTIME")
    return lambda proof, *args: evidence.judge(
        installations.check_every_scope(lambda context: proof(context, *args), evidence.attach)
    )


def _each(name: str, select: Callable[[Any], Any]) -> pytest.MarkDecorator:
    return pytest.mark.olympus_each(name, lambda pack: select(pack) if pack.opencode else ())


def _may_register_agents(pack: Pack) -> bool:
    return any(plugin.changes_agents or plugin.external for plugin in subjects.plugins(pack).values())


def _external(pack: Pack, mode: str | None, *kinds: str) -> dict[str, External]:
    parts = pack.opencode.external if pack.opencode and pack.setup.config.external == mode else ()
    return {f"{part.kind}:{part.name}": part for part in parts if not kinds or part.kind in kinds}


def test_roster(prove: Prove, pack: Pack, pytestconfig: pytest.Config) -> None:
    from pytest_olympus.opencode.checks import loading
    from pytest_olympus.pack.config.section import listed
    from pytest_olympus.qualification.selection.requirements import require

    prove(loading.roster)
    # An installer that cannot run here leaves its scope untried.
    for installer in listed(pack.setup.config.installer):
        require(pytestconfig, *installer.requires, platform=installer.platform)


@_each("agent", lambda pack: [*pack.agents, *pack.opencode.dropped])
def test_agent_loads(prove: Prove, agent: str) -> None:
    from pytest_olympus.opencode.checks import loading

    prove(loading.agent, agent)


@_each("agent", lambda pack: list(pack.agents))
def test_agent_runs(prove: Prove, agent: str) -> None:
    from pytest_olympus.opencode.checks import running

    prove(running.agent, agent)


@pytest.mark.olympus_when.with_args(_may_register_agents)
@pytest.mark.timeout(600)
def test_plugin_agents_run(prove: Prove) -> None:
    from pytest_olympus.opencode.checks import running

    prove(running.plugin_agents)


@_each("agent", subjects.tool_users)
def test_delegation(prove: Prove, agent: str) -> None:
    from pytest_olympus.opencode.checks import running

    prove(running.delegation, agent)


@_each("agent", lambda pack: list(pack.agents))
def test_decisions(prove: Prove, agent: str) -> None:
    from pytest_olympus.opencode.checks import permissions

    prove(permissions.decisions, agent)


@_each("agent", subjects.guarded_editors)
def test_edits(prove: Prove, agent: str) -> None:
    from pytest_olympus.opencode.checks import permissions

    prove(permissions.edits, agent)


@pytest.mark.olympus_when.with_args(
    lambda pack: pack.setup.config.expect.agents or pack.setup.config.expect.permissions
)
def test_expectations(prove: Prove) -> None:
    from pytest_olympus.opencode.checks import loading

    prove(loading.expected)


@_each("command", lambda pack: list(pack.commands))
def test_command(prove: Prove, command: str) -> None:
    from pytest_olympus.opencode.checks import running

    prove(running.command, command)


@_each("skill", lambda pack: pack.opencode.skills.keys())
def test_skill(prove: Prove, skill: str) -> None:
    from pytest_olympus.opencode.checks import parts

    prove(parts.skill, skill)


@pytest.mark.olympus_when.with_args(subjects.instructions)
def test_instructions(prove: Prove) -> None:
    from pytest_olympus.opencode.checks import parts

    prove(parts.instructions)


@_each("plugin", subjects.plugins)
def test_plugin(prove: Prove, plugin: Plugin) -> None:
    from pytest_olympus.opencode.checks import parts

    prove(parts.plugin, plugin)


@_each("server", subjects.mcp_servers)
def test_mcp_server(prove: Prove, server: str) -> None:
    from pytest_olympus.opencode.checks import parts

    prove(parts.mcp_server, server)


@_each("part", lambda pack: _external(pack, None) | _external(pack, "run", "instructions", "skills"))
def test_external(prove: Prove, pack: Pack, part: External) -> None:
    from pytest_olympus.opencode.checks import parts

    if pack.setup.config.external is None:
        raise NotRun(f"The {part.kind} {part.name} needs the network. Set `external` to skip or run in olympus.yaml.")
    prove(parts.fetched, part)


@pytest.mark.olympus_when.with_args(lambda pack: pack.setup.config.installer)
@pytest.mark.timeout(600)
def test_added_by_installer(prove: Prove) -> None:
    from pytest_olympus.opencode.checks import additions

    prove(additions.added)
