"""Judges a `NAME.config.toml`, which a user selects with `codex --profile NAME`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.pack.codex import subjects
from pytest_olympus.pack.codex.config import layered
from pytest_olympus.pack.codex.limits import SANDBOX_KEYS, caps, depths
from pytest_olympus.runtimes.codex import codes, limits, loading, routes
from pytest_olympus.runtimes.codex.run import PROMPT
from pytest_olympus.runtimes.codex.trial import Trial
from pytest_olympus.runtimes.steps import DEADLINE, repeat, say
from pytest_olympus.sandbox.process import Result


def judge_profile(trial: Trial, name: str) -> Iterator[Finding]:
    """The app server takes no profile. So `codex exec` shows the route, and a thread given its limits shows those."""
    if name not in trial.installed.profiles:
        yield trial.not_installed("the profile", trial.declared.profiles[name].file)
        return
    trial = replace(trial, profile=name)
    document = trial.installed.profiles[name]
    seen = len(trial.runtime.model.requests)
    trial.runtime.model.script_next_root(repeat(say("Done.")))
    if (strict := _exec(trial, name, "--strict-config")).exit:
        # After a stale key in config.toml, which is another check's finding, no strict run can start.
        if not trial.service.strict_complaint:
            yield _refusal(trial, name, "--strict-config", strict)
        if (lenient := _exec(trial, name)).exit:
            if trial.service.strict_complaint:
                yield _refusal(trial, name, "exec", lenient)
            return
    if not (sent := trial.runtime.model.requests[seen:]):
        raise NotRun(f"`codex exec --profile {name}` ended before it reached the scripted model")
    places = {key: trial.setting_place(key) for key in document.data}
    yield from routes.differences(document.data, {"request": (sent[0].model, sent[0].effort)}, sent[0], places)
    if subjects.has_catalogue(trial.installed):
        yield from loading.judge_root_models(trial, sent[0].model)
    own = layered([document])
    if caps(own):
        yield from limits.judge_cap(trial)
    if depths(own):
        yield from limits.judge_depth(trial)
    if any(map(own.get, SANDBOX_KEYS)):
        yield from limits.judge_root_sandbox(trial)


def _exec(trial: Trial, name: str, *options: str) -> Result:
    return trial.runtime.project.run(["codex", "exec", f"--profile={name}", *options, PROMPT], timeout=DEADLINE)


def _refusal(trial: Trial, name: str, how: str, result: Result) -> Finding:
    words = result.stderr.rpartition("Error")[2].lstrip(": ")
    line = loading.place_in(words, trial)[1]
    message = trial.shortened(f"`codex {how} --profile {name}` fails: {words}")
    return codes.CONFIG_INVALID.error(message, trial.name_of(trial.installed.profiles[name].file.path), line)
