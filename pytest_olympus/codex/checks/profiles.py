"""Judges a `NAME.config.toml`, which a user selects with `codex --profile NAME`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks import limits, loading, parts, routes
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.checks.hook_trial import HookTrial
from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.reader import subjects
from pytest_olympus.codex.reader.config import layered
from pytest_olympus.codex.reader.limits import SANDBOX_KEYS, SESSION_KEYS, caps, depths, roles_with
from pytest_olympus.codex.reader.model import CodexPack, Profile
from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.runtimes.checks import DONE, all_of
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.steps import DEADLINE, PROMPT
from pytest_olympus.sandbox.processes.process import Result

# A profile may change a role of the agents folder. Codex then warns of a duplicate, and takes the change.
_CHANGED_ROLE = "declared in the same config layer"


def judge_profile(context: CodexContext, name: str) -> Iterator[Finding]:
    """The app server takes no profile. `codex exec` shows what loads, and threads given its settings show the rest."""
    if name not in context.installed.profiles:
        yield context.not_installed("the profile", context.declared.profiles[name].file)
        return
    context = replace(context, profile=name)
    profile = context.installed.profiles[name]
    strict, request = _exec(context, "--strict-config")
    if strict.exit:
        # After a stale key in config.toml, which is another check's finding, no strict run can start.
        if not context.service.strict_complaint:
            yield _refusal(context, name, "--strict-config", strict)
        lenient, request = _exec(context)
        if lenient.exit:
            if context.service.strict_complaint:
                yield _refusal(context, name, "exec", lenient)
            return
    if not request:
        raise NotRun(f"`codex exec --profile {name}` ended before it reached the scripted model")
    places = {key: context.setting_place(key) for key in profile.data}
    yield from routes.differences(profile.data, {"request": (request.model, request.effort)}, request, places)
    if subjects.has_catalogue(context.installed):
        yield from loading.judge_models(context, request.model)
    yield from all_of(_proofs(context, profile))


def _proofs(context: CodexContext, profile: Profile) -> Iterator[Iterator[Finding]]:
    own = CodexPack(config=layered([profile]))
    if caps(own.config):
        yield limits.judge_cap(context)
    if depths(own.config):
        yield limits.judge_depth(context)
    if any(map(own.config.get, SANDBOX_KEYS)):
        yield limits.judge_root_sandbox(context)
    if context.declared.roles or any(isinstance(each, dict) for each in profile.data.get("agents", {}).values()):
        yield _judge_roster(context)
    yield from (_judge_route(context, name) for name in profile.roles)
    yield from (routes.judge_settings(context, name) for name in roles_with(context.installed, SESSION_KEYS))
    yield from (limits.judge_role_sandbox(context, name) for name in roles_with(context.installed, SANDBOX_KEYS))
    yield _judge_hooks(context, profile)
    yield loading.skipped_parts(context, own)
    for select, judge in ((subjects.mcp_servers, parts.judge_mcp_server), (subjects.plugins, parts.judge_plugin)):
        names = (name for each in (own, context.declared) for name in select(context.service.external)(each))
        yield from (judge(context, *name) for name in dict.fromkeys(names))


def _judge_roster(context: CodexContext) -> Iterator[Finding]:
    result, request = _exec(context, "--json", *(f"--config={switch}=true" for switch in loading.LISTS_ROLES))
    if not request:
        raise NotRun(f"`codex exec --profile {context.profile}` did not show its roles: {result.describe()}")
    elsewhere = context.service.events.warnings
    own = [each for each in replies.exec_warnings(result.stdout) if each not in elsewhere and _CHANGED_ROLE not in each]
    yield from loading.judge_roles(context, loading.roles_in(request), own)


def _judge_route(context: CodexContext, name: str) -> Iterator[Finding]:
    yield from routes.prove_role(context, name)[1]


def _judge_hooks(context: CodexContext, profile: Profile) -> Iterator[Finding]:
    for hook in profile.hooks:
        place = context.hook_place(hook)
        if obstacle := HookTrial(context, hook).obstacle():
            yield obstacle
        yield codes.NOT_EXERCISED.warning(f"Codex cannot be asked whether a profile's {hook.event} hook loads", *place)
    yield from parts.lost_hooks(context)


def _exec(context: CodexContext, *options: str) -> tuple[Result, Request | None]:
    """How `codex exec` ended under the profile, and what it first sent to the model."""
    model = context.runtime.model
    seen = len(model.requests)
    model.script_next_root(DONE)
    argv = ["codex", "exec", f"--profile={context.profile}", *options, PROMPT]
    result = context.runtime.project.run(argv, timeout=DEADLINE)
    if result.exit and "Error loading rules" in result.stderr:
        raise NotRun("`codex exec` does not start with the pack's rules; see codex::rules")
    return result, next(iter(model.requests[seen:]), None)


def _refusal(context: CodexContext, name: str, how: str, result: Result) -> Finding:
    words = result.stderr.rpartition("Error")[2].lstrip(": ")
    line = loading.place_in(words, context)[1]
    message = context.shortened(f"`codex {how} --profile {name}` fails: {words}")
    return codes.CONFIG_INVALID.error(message, context.name_of(context.installed.profiles[name].file.path), line)
