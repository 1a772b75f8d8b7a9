"""The `codex` suite: on real Codex, all that the pack declares loads, reaches the model and holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any

import pytest

from pytest_olympus.codex.checks import (
    additions,
    inputs,
    limits,
    loading,
    marketplace,
    parts,
    playing,
    profiles,
    routes,
    rules,
    session,
)
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.checks.installations import CodexInstallations
from pytest_olympus.codex.reader import subjects
from pytest_olympus.codex.reader.marketplace import Entry, skills_on_offer
from pytest_olympus.codex.reader.root import root_budget
from pytest_olympus.codex.reader.scoping import owed_in
from pytest_olympus.codex.reader.subjects import Subjects
from pytest_olympus.findings import Finding
from pytest_olympus.fixtures.upcoming import in_batches, upcoming
from pytest_olympus.installers.copies import source_copy
from pytest_olympus.installers.deploy import scopes
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.expected_actions import actions_for, read_only_agents
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.qualification.subject import subject_of
from pytest_olympus.runtimes.ahead import LARGEST
from pytest_olympus.runtimes.batch import Check, Passed
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

NamedCheck = Callable[[CodexContext, str], Iterable[Finding]]
RunCheck = Callable[[NamedCheck, str], None]

_MOST_SANDBOXES = 8
"""A command that has not ended after 30 s is handed back, and must not pass for one that could not write."""

_depends = pytest.mark.olympus_depends.with_args

pytestmark = [pytest.mark.runtime, pytest.mark.olympus_requires("codex")]


def _each(arguments: str, subjects_of: Callable[[Pack], Subjects]) -> pytest.MarkDecorator:
    """A check for each subject that an install in each of the pack's scopes must carry."""

    def select(pack: Pack) -> dict[str, object]:
        if not (pack.codex or pack.codex_skills):
            return {}
        found = [(scope, *names) for scope in scopes(pack) for names in subjects_of(pack)(owed_in(pack, scope))]
        return {"-".join(values): pytest.param(*values) for values in found}

    return pytest.mark.olympus_each(arguments, select)


def each_scope(select: Subjects = subjects.always) -> pytest.MarkDecorator:
    return _each("scope", lambda _: select)


def each_name(select: Subjects) -> pytest.MarkDecorator:
    return _each("scope,name", lambda _: select)


@pytest.fixture(scope="module")
def installations(
    pytestconfig: pytest.Config, pack: Pack, olympus_model_server: ModelServer
) -> Iterator[CodexInstallations]:
    """They end with the suite, since an idle Codex still uses CPU."""
    with closing(CodexInstallations(pack, subject_of(pytestconfig).scratch, olympus_model_server)) as made:
        yield made


@pytest.fixture
def unconfirmed_context(
    scope: InstallScope, installations: CodexInstallations, scripted_model: ScriptedModel, evidence: Evidence
) -> Iterator[CodexContext]:
    with installations.context(scope, scripted_model, evidence.attach) as context:
        evidence.rests_on("RUNTIME")
        yield context


@pytest.fixture
def context(unconfirmed_context: CodexContext) -> CodexContext:
    unconfirmed_context.require_running()
    return unconfirmed_context


@pytest.fixture
def played_ahead(
    request: pytest.FixtureRequest, scope: InstallScope, installations: CodexInstallations
) -> Passed | None:
    wanted = scope

    def check_for(scope: InstallScope, name: str) -> Check | None:
        """What the test, given these parameters, would hand to `run_check`."""
        if scope != wanted:
            return None
        handed: list[Any] = []
        request.function(lambda *arguments: handed.extend(arguments), name)
        return lambda context: _judge_if_running(context, *handed)

    most = LARGEST if request.function is test_skill else installations.most_threads(scope)
    if request.function is test_read_only:
        most = min(most, _MOST_SANDBOXES)
    return installations.play_ahead(scope, upcoming(request.node, check_for, most))


@pytest.fixture
def run_check(request: pytest.FixtureRequest, played_ahead: Passed | None, evidence: Evidence) -> RunCheck:
    """Judges one named thing: by its share of a batch, or else alone."""
    if played_ahead:
        evidence.rests_on("RUNTIME")
        return lambda check, name: evidence.judge(played_ahead.report(evidence.attach))
    context = request.getfixturevalue("context")
    return lambda check, name: evidence.judge(check(context, name))


def _judge_if_running(context: CodexContext, check: NamedCheck, name: str) -> Iterable[Finding]:
    context.require_running()
    return check(context, name)


@each_scope()
def test_config(unconfirmed_context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(loading.judge_config(unconfirmed_context))


@each_scope()
def test_methods(context: CodexContext) -> None:
    loading.confirm_methods(context)


@each_scope(subjects.catalogue)
def test_catalogue(context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(loading.judge_catalogue(context))


@_each("scope", lambda pack: subjects.always if root_budget(pack.setup) else subjects.root)
def test_root(context: CodexContext, evidence: Evidence) -> None:
    seen, findings = routes.prove_root(context)
    evidence.attach("route.json", seen)
    evidence.judge(findings)


@each_scope(subjects.roster)
def test_roles(context: CodexContext, evidence: Evidence) -> None:
    listed = loading.listed_roles(context.runtime)
    evidence.attach("roles.json", sorted(listed))
    evidence.judge(loading.judge_roles(context, listed))


@each_name(subjects.roles)
@_depends(inputs.of_role)
@in_batches
def test_role(run_check: RunCheck, name: str) -> None:
    run_check(routes.judge_role, name)


@each_name(subjects.role_sandboxes)
@_depends(inputs.of_role)
@in_batches
def test_role_sandbox(run_check: RunCheck, name: str) -> None:
    run_check(limits.judge_role_sandbox, name)


@each_name(subjects.role_settings)
@_depends(inputs.of_role)
@in_batches
def test_role_settings(run_check: RunCheck, name: str) -> None:
    run_check(routes.judge_settings, name)


@_each("scope,name", lambda pack: lambda _: [(name,) for name in read_only_agents(pack, "codex")])
@in_batches
def test_read_only(run_check: RunCheck, name: str) -> None:
    run_check(playing.read_only, name)


@_each("scope,name", lambda pack: lambda _: [(name,) for name in actions_for(pack, "codex")])
def test_action(name: str, context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(playing.action(context, actions_for(context.pack, "codex")[name]))


@each_scope(subjects.sandbox)
def test_sandbox(context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(limits.judge_root_sandbox(context))


@each_scope(subjects.cap)
def test_cap(context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(limits.judge_cap(context))


@each_scope(subjects.depth)
def test_depth(context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(limits.judge_depth(context))


@each_name(subjects.profiles)
def test_profile(name: str, context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(profiles.judge_profile(context, name))


@each_scope(subjects.instructions)
def test_instructions(context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(parts.judge_instructions(context))


@each_scope(subjects.hooks)
def test_hooks(context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(parts.judge_hooks(context))


@each_scope(subjects.rules)
def test_rules(context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(rules.judge_rules(context))


def _installed_skills(pack: Pack) -> list[tuple[str, ...]]:
    """An installer may leave a plugin's skills to the marketplace, whose own check judges them."""
    offered = skills_on_offer(pack.setup) if pack.setup.config.installer else []
    return [(skill.id,) for skill in pack.codex_skills if skill.file not in offered]


@_each("scope,name", lambda pack: lambda _: _installed_skills(pack))
@_depends(inputs.of_skill)
@in_batches
def test_skill(run_check: RunCheck, name: str) -> None:
    run_check(parts.judge_skill, name)


@_each("scope,name", lambda pack: subjects.mcp_servers(pack.setup.config.external))
def test_mcp(name: str, context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(parts.judge_mcp_server(context, name))


@_each("scope,name", lambda pack: subjects.plugins(pack.setup.config.external))
def test_plugin(name: str, context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(parts.judge_plugin(context, name))


@pytest.mark.olympus_each("entry", marketplace.plugins_on_offer)
def test_marketplace(
    entry: Entry,
    pack: Pack,
    pytestconfig: pytest.Config,
    git_project: GitProject,
    xdg_home: Home,
    olympus_model_server: ModelServer,
    scripted_model: ScriptedModel,
    evidence: Evidence,
) -> None:
    evidence.rests_on("RUNTIME")
    with (
        source_copy(pack.setup, subject_of(pytestconfig).scratch) as copy,
        marketplace.PluginService(git_project, xdg_home, olympus_model_server, pack.setup.config) as service,
    ):
        evidence.judge(marketplace.judge_plugin(pack, entry, copy.folder, service, scripted_model, evidence.attach))


@pytest.mark.olympus_when.with_args(lambda pack: pack.setup.config.installer)
@each_scope()
def test_added_by_installer(context: CodexContext, evidence: Evidence) -> None:
    evidence.judge(additions.judge_additions(context))


# It comes last, since hooks may change the install.
@pytest.mark.timeout(600)
@each_scope()
def test_session(context: CodexContext, olympus_model_server: ModelServer, evidence: Evidence) -> None:
    evidence.judge(session.judge_session(context, olympus_model_server))
