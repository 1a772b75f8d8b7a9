"""Judges a `NAME.config.toml`, which a user selects with `codex --profile NAME`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks import limits, loading, parts, routes
from pytest_olympus.codex.checks.hook_commands import judge_command
from pytest_olympus.codex.checks.trial import Trial
from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.reader import subjects
from pytest_olympus.codex.reader.config import layered
from pytest_olympus.codex.reader.limits import SANDBOX_KEYS, SESSION_KEYS, caps, depths, roles_with
from pytest_olympus.codex.reader.model import CodexPack, Profile
from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.runtimes.dialect import Request
from pytest_olympus.runtimes.proving import DONE, all_of
from pytest_olympus.runtimes.steps import DEADLINE, PROMPT
from pytest_olympus.sandbox.processes.process import Result

# A profile may change a role of the agents folder. Codex then warns of a duplicate, and takes the change.
_CHANGED_ROLE = "declared in the same config layer"


def judge_profile(trial: Trial, name: str) -> Iterator[Finding]:
    """The app server takes no profile. `codex exec` shows what loads, and threads given its settings show the rest."""
    if name not in trial.installed.profiles:
        yield trial.not_installed("the profile", trial.declared.profiles[name].file)
        return
    trial = replace(trial, profile=name)
    profile = trial.installed.profiles[name]
    strict, request = _exec(trial, "--strict-config")
    if strict.exit:
        # After a stale key in config.toml, which is another check's finding, no strict run can start.
        if not trial.service.strict_complaint:
            yield _refusal(trial, name, "--strict-config", strict)
        lenient, request = _exec(trial)
        if lenient.exit:
            if trial.service.strict_complaint:
                yield _refusal(trial, name, "exec", lenient)
            return
    if not request:
        raise NotRun(f"`codex exec --profile {name}` ended before it reached the scripted model")
    places = {key: trial.setting_place(key) for key in profile.data}
    yield from routes.differences(profile.data, {"request": (request.model, request.effort)}, request, places)
    if subjects.has_catalogue(trial.installed):
        yield from loading.judge_models(trial, request.model)
    yield from all_of(_proofs(trial, profile))


def _proofs(trial: Trial, profile: Profile) -> Iterator[Iterator[Finding]]:
    own = CodexPack(config=layered([profile]))
    if caps(own.config):
        yield limits.judge_cap(trial)
    if depths(own.config):
        yield limits.judge_depth(trial)
    if any(map(own.config.get, SANDBOX_KEYS)):
        yield limits.judge_root_sandbox(trial)
    if trial.declared.roles or any(isinstance(each, dict) for each in profile.data.get("agents", {}).values()):
        yield _judge_roster(trial)
    yield from (_judge_route(trial, name) for name in profile.roles)
    yield from (routes.judge_settings(trial, name) for name in roles_with(trial.installed, SESSION_KEYS))
    yield from (limits.judge_role_sandbox(trial, name) for name in roles_with(trial.installed, SANDBOX_KEYS))
    yield _judge_hooks(trial, profile)
    yield loading.skipped_parts(trial, own)
    for select, judge in ((subjects.mcp_servers, parts.judge_mcp_server), (subjects.plugins, parts.judge_plugin)):
        names = (name for each in (own, trial.declared) for name in select(trial.service.external)(each))
        yield from (judge(trial, *name) for name in dict.fromkeys(names))


def _judge_roster(trial: Trial) -> Iterator[Finding]:
    result, request = _exec(trial, "--json", *(f"--config={switch}=true" for switch in loading.LISTS_ROLES))
    if not request:
        raise NotRun(f"`codex exec --profile {trial.profile}` did not show its roles: {result.describe()}")
    elsewhere = trial.service.events.warnings
    own = [each for each in replies.exec_warnings(result.stdout) if each not in elsewhere and _CHANGED_ROLE not in each]
    yield from loading.judge_roles(trial, loading.roles_in(request), own)


def _judge_route(trial: Trial, name: str) -> Iterator[Finding]:
    yield from routes.prove_role(trial, name)[1]


def _judge_hooks(trial: Trial, profile: Profile) -> Iterator[Finding]:
    """Codex lists no hook of a profile. It keeps each user's review under a key that begins with the file's path."""
    keys = trial.installed.config.get("hooks", "state") or ()
    reviewed = any(Path(key).name.startswith(f"{profile.file.path.name}:") for key in keys)
    for hook in profile.hooks:
        place = trial.hook_place(hook)
        yield from judge_command(trial, hook)
        yield codes.NOT_EXERCISED.warning(f"Codex cannot be asked whether a profile's {hook.event} hook loads", *place)
        if not reviewed:
            yield parts.untrusted(trial, hook)
    yield from parts.lost_hooks(trial)


def _exec(trial: Trial, *options: str) -> tuple[Result, Request | None]:
    """How `codex exec` ended under the profile, and what it first sent to the model."""
    model = trial.runtime.model
    seen = len(model.requests)
    model.script_next_root(DONE)
    argv = ["codex", "exec", f"--profile={trial.profile}", *options, PROMPT]
    result = trial.runtime.project.run(argv, timeout=DEADLINE)
    if result.exit and "Error loading rules" in result.stderr:
        raise NotRun("`codex exec` does not start with the pack's rules; see codex::rules")
    return result, next(iter(model.requests[seen:]), None)


def _refusal(trial: Trial, name: str, how: str, result: Result) -> Finding:
    words = result.stderr.rpartition("Error")[2].lstrip(": ")
    line = loading.place_in(words, trial)[1]
    message = trial.shortened(f"`codex {how} --profile {name}` fails: {words}")
    return codes.CONFIG_INVALID.error(message, trial.name_of(trial.installed.profiles[name].file.path), line)
