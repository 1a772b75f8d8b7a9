"""Proves that the root and each role really run with their own prompt, model and effort."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.company import spawn_leaf
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.checks.cost import weigh
from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.driver.run import CodexRun
from pytest_olympus.codex.reader.limits import SESSION_KEYS
from pytest_olympus.codex.reader.subjects import ROOT_KEYS, ROUTE_KEYS
from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.findings import Finding, Place
from pytest_olympus.formats.documents import value_at
from pytest_olympus.runtimes.checks import DONE, contains
from pytest_olympus.runtimes.cost import judge_cost
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.steps import delegate, say
from pytest_olympus.traces.model import Family, Member

# These are ways of working, which Codex sends as one of the model's plain efforts.
_NOT_ON_THE_WIRE = ("ultra", "persistent")
_TIERS = {"fast": "priority", "default": None}
_POLICIES = {"on-failure": "on-request"}

Routes = dict[str, tuple[str | None, str | None]]
"""A model and an effort, by the source that shows them."""


def prove_root(context: CodexContext) -> tuple[Routes, list[Finding]]:
    run = context.start(say("Done."))
    routes, request = _routes(run, run.join().root)
    settings = context.installed.config.settings
    places = {key: context.setting_place(key) for key in settings}
    return routes, [
        *differences(settings, routes, request, places),
        *context.lost_settings((key,) for key in ROOT_KEYS),
        *judge_cost(context.pack.setup, weigh(context, None, request)),
    ]


def judge_role(context: CodexContext, name: str) -> list[Finding]:
    seen, findings = prove_role(context, name)
    context.runtime.keep("route.json", seen)
    return findings


def prove_role(context: CodexContext, name: str) -> tuple[Routes, list[Finding]]:
    """One typed spawn, tied to its child by Codex's own activity event, and the child's route by three sources."""
    role = context.role(name)
    run = spawn_leaf(context, name)
    family = run.join()
    if not family.children:
        words = context.shortened(" ".join(run.refusals()))
        if not words or words.startswith("failed to parse function arguments"):
            raise HarnessError(f"{context.release} did not understand our spawn: {words or 'it gave no reason'}")
        message = f"{context.release} refused to spawn the role: {words}"
        return {}, [codes.ROLE_NOT_SPAWNED.error(message, *context.role_place(name))]
    routes, request = _routes(run, _correlated(context, run, family, name))
    places = {key: context.role_place(name, key) for key in role.settings}
    weigh(context, None, _first_request(run, run.session))
    return routes, [
        *differences(role.settings, routes, request, places),
        *context.lost_role_settings(name, ROUTE_KEYS),
        *judge_cost(context.pack.setup, weigh(context, name, request)),
    ]


def judge_settings(context: CodexContext, name: str) -> Iterator[Finding]:
    """Whether the child runs with the role's tier, approval policy, provider, MCP servers and ban on spawning."""
    if context.share:
        context.share.errors_are_certain = True  # each rests on the child's own request or settings
    yield from context.lost_role_settings(name, SESSION_KEYS)
    declared = context.role(name).settings
    is_leaf = value_at(declared, "agents", "enabled") is False
    run = context.spawn(name, delegate("default", DONE, agent_type=None)) if is_leaf else spawn_leaf(context, name)
    children = spawned(run).children
    request, settings = _first_request(run, children[0].id), run.settings_of(children[0].id)
    ignored = {}
    if (tier := declared.get("service_tier")) and _TIERS.get(tier, tier) != request.tier:
        ignored["service_tier"] = f"the request had the tier {request.tier or 'default'!r}"
    policy = declared.get("approval_policy")
    if isinstance(policy, str) and _POLICIES.get(policy, policy) != settings.approval_policy:
        ignored["approval_policy"] = f"the child ran with {settings.approval_policy!r}"
    parents = context.installed.config.get("model_provider") or "openai"
    if declared.get("model_provider", parents) != parents:
        ignored["model_provider"] = "the child used its parent's provider"
    if wanted := {key for key, server in declared.get("mcp_servers", {}).items() if server.get("enabled", True)}:
        servers = context.service.client.pages(replies.McpServer, "mcpServerStatus/list", threadId=children[0].id)
        if absent := wanted - {server.name for server in servers}:
            ignored["mcp_servers"] = f"the child has no MCP server {', '.join(sorted(absent))}"
    if len(children) > 1:
        ignored["agents"] = "the child spawned a child of its own"
    for key, seen in ignored.items():
        message = f"{context.release} ignores `{key}` in a role: {seen}"
        yield codes.ROLE_SETTING_IGNORED.error(message, *context.role_place(name, key))


def spawned(run: CodexRun) -> Family:
    """The family, once the run is over. That a role cannot be spawned is another check's finding."""
    family = run.join()
    if family.children:
        return family
    raise NotRun("Codex refused to spawn the role; see codex::role")


def _correlated(context: CodexContext, run: CodexRun, family: Family, name: str) -> Member:
    child = family.children[0]
    calls = [(call.delegation.agent, call.delegation.child) for call in family.calls if call.delegation]
    seen = (calls, run.announced(), child.agent, _first_request(run, child.id).parent)
    if seen != ([(name, child.id)], [child.id], name, run.session):
        raise HarnessError(f"The records of {context.release} do not tie one spawn of {name} to one child: {seen}")
    return child


def _routes(run: CodexRun, member: Member) -> tuple[Routes, Request]:
    request, settings = _first_request(run, member.id), run.settings_of(member.id)
    routes: Routes = {
        "request": (request.model, request.effort),
        "rollout": (member.model, member.effort),
        "app server": (settings.model, settings.reasoning_effort),
    }
    return routes, request


def _first_request(run: CodexRun, session: str) -> Request:
    if request := run.first_request(session):
        return request
    raise NotRun("the thread ended before it reached the scripted model")


def differences(
    declared: Mapping[str, object], routes: Routes, request: Request, places: Mapping[str, Place]
) -> Iterator[Finding]:
    for index, key in enumerate(ROUTE_KEYS):
        if (wanted := declared.get(key)) is not None:
            sources = [source for source in routes if not (source == "request" and wanted in _NOT_ON_THE_WIRE)]
            if wrong := [
                f"the {each} has {routes[each][index]!r}" for each in sources if routes[each][index] != wanted
            ]:
                yield codes.ROUTE_DIFFERS.error(f"`{key}` is {wanted!r}, but {', '.join(wrong)}", *places[key])
    if not contains(request.instructions, str(declared.get("developer_instructions", ""))):
        message = "`developer_instructions` did not reach the model"
        yield codes.ROUTE_DIFFERS.error(message, *places["developer_instructions"])
