"""Plays an ordinary session with the pack's hooks trusted, and judges how each hook fared."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.checks.hook_trial import PROJECT_VARIABLE, HookTrial
from pytest_olympus.codex.driver.hooks import HookOutcome, event_of
from pytest_olympus.codex.driver.run import CodexRun
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.codex.reader import codes as reader_codes
from pytest_olympus.codex.reader.dead_hooks import TOOL_EVENTS, dead_hook_findings, why_no_match
from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.pack.downloads import fetches
from pytest_olympus.runtimes import ordinary
from pytest_olympus.runtimes.checks import all_of
from pytest_olympus.runtimes.ordinary import Failure
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.runtimes.steps import Step, delegate, shell
from pytest_olympus.traces.crashes import is_crash
from pytest_olympus.traces.model import Family

_NEEDS_PERMISSION = shell("echo hello", sandbox_permissions="require_escalated", justification="To say hello.")
_NOT_ITS_ANSWER = re.compile(r"hook (exited with code|timed out|exited without)|failed to")
# Codex goes on after an answer that it does not support, which is all that these ask for.
_HARMLESS_ANSWER = re.compile(r"permissionDecision:allow|decision:approve|suppressOutput|stop hook JSON")


def judge_session(context: CodexContext, server: ModelServer) -> Iterator[Finding]:
    # Codex's sandbox cannot start under our confinement. So it fires no hook until each has kept within bounds.
    trials = [HookTrial(context, hook) for hook in context.installed.hooks if hook.runs_here]
    for trial in trials:
        trial.require_confined()
    context.runtime.trust_hooks = True
    run, failures = _play_pack(context)
    outcomes = run.hook_outcomes()
    checks = []
    for trial, order in zip(trials, _orders(context, trials), strict=True):
        if order is not None:  # codex::hooks reports the others
            checks.append(_judge_hook(context, trial, [outcome for outcome in outcomes if outcome.order == order]))
    yield from all_of([*checks, _judge_failures(context, server, failures)])


def _play_pack(context: CodexContext) -> tuple[CodexRun, list[Failure]]:
    skills = [skill.id for skill in context.pack.codex_skills if skill.offered]
    steps = ordinary.ordinary_steps(next(iter(skills), None), "default")
    steps += [delegate(role, ordinary.following()) for role in _roles_with_hooks(context)]
    if any(hook.event == "PermissionRequest" for hook in context.installed.hooks):
        run = context.session(approvalPolicy="on-request")
        steps.append(_NEEDS_PERMISSION)
    else:
        run = context.session()
    try:
        return run, _play(run, steps)
    finally:
        (context.service.directory / ordinary.NOTES).unlink(missing_ok=True)


def _roles_with_hooks(context: CodexContext) -> list[str]:
    """For each hook on the start or the end of certain children, one role that its matcher names."""
    roles = []
    for hook in context.installed.hooks:
        if hook.event in ("SubagentStart", "SubagentStop"):
            named = re.findall(r"[\w-]+", hook.matcher or "")
            roles += [name for name in named if name in context.installed.roles][:1]
    return list(dict.fromkeys(roles))


def _play(run: CodexRun, steps: Sequence[Step]) -> list[Failure]:
    family = ordinary.play(run, steps, run.compact)
    run.end()
    return _failures(family, run.errors())


def _failures(family: Family, errors: list[str]) -> list[Failure]:
    failures = [Failure("a turn", words, ends_session=True) for words in errors]
    for call in family.calls:
        if call.execution == "failed":
            failures.append(Failure(f"a call of `{call.tool}`", call.error or "Codex gave no reason"))
    return list(dict.fromkeys(failures))


def _judge_failures(context: CodexContext, server: ModelServer, failures: list[Failure]) -> Iterator[Finding]:
    def without_pack() -> list[Failure]:
        with (
            ordinary.empty_place() as (project, home),
            CodexService(project, home, server, context.pack.setup.config) as service,
            closing(CodexRuntime(service, context.runtime.model, lambda name, data: None)) as runtime,
        ):
            return _play(runtime.session(), ordinary.ordinary_steps(None, "default"))

    for failure in ordinary.due_to_pack(failures, without_pack, context.release):
        report = codes.SESSION_BROKEN.error if failure.is_certain else codes.SESSION_BROKEN.warning
        words = next((own for own in (ordinary.ENDLESS, ordinary.ALWAYS_FULL) if own in failure.words), failure.words)
        yield report(context.shortened(f"{failure.doing} works in bare {context.release}, and not here: {words}"))


def _orders(context: CodexContext, trials: list[HookTrial]) -> list[int | None]:
    """Each hook's number in Codex's list. Several hooks of one event can have the same command."""
    listed = defaultdict(list)
    for each in context.service.hooks().hooks:
        listed[Path(each.source_path).resolve(), event_of(each.event_name), each.command].append(each.display_order)
    orders = []
    for trial in trials:
        left = listed[trial.hook.file.path.resolve(), trial.hook.event, trial.hook.command_here]
        orders.append(left.pop(0) if left else None)
    return orders


def _judge_hook(context: CodexContext, trial: HookTrial, outcomes: list[HookOutcome]) -> Iterator[Finding]:
    yield from dead_hook_findings(trial.hook, trial.place)
    if obstacle := trial.obstacle():
        yield obstacle
        return
    if trial.attempt and ordinary.what_is_lacking(trial.attempt.errors) and is_crash(trial.attempt.errors):
        trial.require_machine(trial.attempt.errors)  # a script may go on without a program, and end well
    if not outcomes and not why_no_match(trial.hook):
        yield trial.not_exercised(_why_not_fired(trial))
    for status, messages in dict.fromkeys((outcome.status, outcome.messages) for outcome in outcomes):
        words = "\n".join(text for kind, text in messages if kind in ("error", "feedback", "stop"))
        if status == "failed":
            yield from _judge_failed(context, trial, words)
        elif status != "completed":
            yield from _judge_refusal(context, trial, words)
    if {outcome.status for outcome in outcomes} == {"completed"} and (errors := trial.hidden_crash()):
        # Only a warning, since the trial's input is made up.
        message = f"the {trial.hook.event} hook crashes but exits with 0, so Codex goes on: {_last_words(errors)}"
        yield codes.HOOK_FAILED.warning(context.shortened(message), *trial.place)
    if trial.needs_project_variable():
        message = f"the {trial.hook.event} hook answers only if {PROJECT_VARIABLE} is set, and Codex does not set it"
        yield codes.HOOK_DOES_NOTHING.warning(message, *trial.place)


def _why_not_fired(trial: HookTrial) -> str:
    if trial.hook.event in TOOL_EVENTS and trial.hook.matcher:
        return f"Codex reported no run of it for a command, an edit or a spawn. Its matcher is {trial.hook.matcher!r}"
    return "Codex reported no run of it in an ordinary session"


def _judge_refusal(context: CodexContext, trial: HookTrial, words: str) -> Iterator[Finding]:
    """Exit code 2 refuses, but it is also how a shell or Python ends over a fault in a script."""
    if trial.hook.event == "PostToolUse" and not re.match(r"Traceback|\S+: line \d+: |\S*sh: \d+: ", words):
        return  # it may pass on what a linter says of the user's code
    if is_crash(words) or ordinary.what_is_lacking(words):
        trial.require_machine(words)
        message = f"the {trial.hook.event} hook crashes, which Codex takes for a refusal: {_last_words(words)}"
        yield codes.HOOK_FAILED.error(context.shortened(message), *trial.place)


def _judge_failed(context: CodexContext, trial: HookTrial, words: str) -> Iterator[Finding]:
    hook = f"the {trial.hook.event} hook"
    if not _NOT_ITS_ANSWER.search(words):
        code = reader_codes.HOOK_ANSWER
        report = code.warning if _HARMLESS_ANSWER.search(words) else code.error
        yield report(context.shortened(f"{context.release} ignores the answer of {hook}: {words}"), *trial.place)
        return
    if fetches([trial.hook.command_here or ""]) and context.service.external != "run":
        if context.service.external is None:
            raise NotRun(f"{trial.name} downloads what it runs. Set `external` to skip or run in olympus.yaml.")
        yield trial.not_exercised("it downloads what it runs")
        return
    errors = "" if "timed out" in words else trial.error_output()
    trial.require_machine(errors)
    # Without a crash it may be a check of the user's project that fails in an empty one, or a slow machine.
    report = codes.HOOK_FAILED.error if is_crash(errors) else codes.HOOK_FAILED.warning
    message = f"{hook} fails, and Codex goes on without it: {words}. {_last_words(errors)}"
    yield report(context.shortened(message), *trial.place)


def _last_words(errors: str) -> str:
    """The line that names the error, which Python puts last and Node amid a stack."""
    lines = errors.strip().splitlines()
    named = [line for line in lines if re.match(r"[\w.]*(Error|Exception)\b", line)]
    return named[-1] if named else " ".join(lines[-3:])
