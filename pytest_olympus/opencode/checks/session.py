"""Plays an ordinary session with the pack's plugins active, and names the plugin that breaks it."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.checks.dead_hooks import dead_hook_findings, hooks_in
from pytest_olympus.opencode.checks.hook_watch import watching
from pytest_olympus.opencode.checks.plugin_code import files_with_imports
from pytest_olympus.opencode.driver.client import Refused
from pytest_olympus.opencode.driver.installation import Installation
from pytest_olympus.opencode.driver.pool import ServicePool
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
from pytest_olympus.opencode.reader.model import Plugin
from pytest_olympus.runtimes import ordinary
from pytest_olympus.runtimes.checks import all_of
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.ordinary import Failure
from pytest_olympus.runtimes.steps import Step
from pytest_olympus.traces.crashes import is_crash
from pytest_olympus.traces.model import Family

_LOG_LAG = 15.0
# OpenCode's own `plan` agent may edit only its plans. 2.2.5 reports that as a failed call, not as a denied one.
_PLAN_LIMIT = "to modify files outside the Plan directory"
_LOGGED_CAUSE = re.compile(r'level=(?:ERROR .*|INFO run=\w+ )cause="(?:Cause\(\[Die\()?(.*?)(?:\\n|")')
_UNCAUGHT = re.compile(
    r'level=ERROR .*message="(?:unhandled rejection|uncaught exception)" cause="(.*?)(?:\\n|(?<!\\)")'
)
_QUOTED_CODE = re.compile(r"evaluating '([^']+)'|^([\w.]+) is not (?:defined|a function)|find variable: (\w+)")
_GUARDED_STEPS: tuple[tuple[str, str, Step], ...] = (
    ("read", ordinary.READ.path, ordinary.READ),
    ("edit", ordinary.EDIT.path, ordinary.EDIT),
    ("shell", ordinary.COMMAND.command, ordinary.COMMAND),
)


def session(context: OpenCodeContext, pool: ServicePool) -> Iterator[Finding]:
    hooks = []
    for plugin in context.declared.plugins:
        files = files_with_imports(context.pack, plugin)
        yield from dead_hook_findings(files)
        if plugin.external and context.pack.setup.config.external == "run":
            message = f"hooks of {plugin.name} may not have been exercised: its code is not part of the pack"
            yield codes.NOT_EXERCISED.warning(message, plugin.file, plugin.line)
        elif plugin.server:
            hooks += [hook for hook in hooks_in(files) if not hook.is_slip]
    with watching(context, hooks) as unfired:
        failures = _failures(context)
    if not any(failure.is_certain for failure in failures):  # after a crash, later hooks have no chance to fire
        yield from unfired
    own = ordinary.due_to_pack(failures, lambda: _play_bare(context, pool), context.release)
    yield from all_of(_judge(context, failure) for failure in own)


def _failures(context: OpenCodeContext) -> list[Failure]:
    logged = _restart_plugins(context) if context.installed.has_plugins else len(context.loaded.service.log())
    try:
        failures = _play_pack(context)
    except Refused as refusal:
        if refusal.status != 500:
            raise
        if "/permission" in str(refusal):  # a hook on permissions has thrown, and a real call shows its words
            failures = _play(context.runtime, None, ordinary.ordinary_steps(None, None))
        else:  # a hook on prompts has, and only the log has them
            cause = _LOGGED_CAUSE.search(_whole_log(context), logged)
            failures = [Failure("a prompt", cause[1] if cause else str(refusal), ends_session=True)]
    finally:
        (context.runtime.project.path / ordinary.NOTES).unlink(missing_ok=True)
    if context.installed.has_plugins:
        for cause in _UNCAUGHT.findall(_whole_log(context), logged):
            failures.append(Failure("the work in the background", cause))
    return list(dict.fromkeys(failures))


def _restart_plugins(context: OpenCodeContext) -> int:
    """A plugin's loop over events ends at its first crash, maybe in another check. Returns the log's length before."""
    context.loaded.evict()
    logged = len(_whole_log(context))
    context.runtime.reload()
    return logged


def _whole_log(context: OpenCodeContext) -> str:
    """OpenCode writes its log in batches. It logs a request that fails, so that line shows that the rest is there."""
    service, mark = context.loaded.service, f"ses_{secrets.token_hex(8)}"
    with suppress(Refused):
        service.client.send("GET", f"/session/{mark}")
    notifier.wait_until(lambda: mark in service.log(), _LOG_LAG, quiet=0.1)
    return service.log()


def _play_pack(context: OpenCodeContext) -> list[Failure]:
    root = context.first_agent(lambda agent: context.agents[agent].mode != "subagent", "can start a session")
    failures = _play(context.runtime, root, _steps_for(context, root))
    if context.installed.has_plugins and not any(failure.ends_session for failure in failures):
        failures += _play_what_is_denied(context, root)
    return failures


def _steps_for(context: OpenCodeContext, root: str) -> list[Step]:
    skills = [name for name in context.loaded.skills() if context.decide(root, "skill", name) != "deny"]
    children = []
    for name, agent in context.agents.items():
        if agent.mode != "primary" and context.runnable(name) and context.decide(root, "subagent", name) != "deny":
            children.append(name)
    steps = ordinary.ordinary_steps(next(iter(skills), None), next(iter(children), None))
    limit = context.agents[root].steps
    return steps[: limit - 1] if limit else steps  # the last step has no tools


def _play(runtime: OpenCodeRuntime, root: str | None, steps: Sequence[Step]) -> list[Failure]:
    run = runtime.session(root)
    family = ordinary.play(run, steps, run.compact)
    failures = _failed_calls(family)
    for export in run.exports():
        for message in export["messages"]:
            if message["type"] in ("idle", "compaction") and message.get("error"):
                doing = "a turn" if message["type"] == "idle" else "a compaction"
                failures.append(Failure(doing, message["error"].get("message", ""), ends_session=True))
    return failures


def _play_what_is_denied(context: OpenCodeContext, root: str) -> list[Failure]:
    """A plugin's hook on a tool also runs for other agents, so one of those takes each step that the root may not."""
    failures = []
    for action, resource, step in _GUARDED_STEPS:
        if context.decide(root, action, resource) == "deny":
            with suppress(NotRun):
                failures += _failed_calls(context.run_as(_agent_that_may(context, action, resource), step))
    return failures


def _agent_that_may(context: OpenCodeContext, action: str, resource: str) -> str:
    return context.first_agent(lambda agent: context.decide(agent, action, resource) != "deny", f"may {action}")


def _play_bare(context: OpenCodeContext, pool: ServicePool) -> list[Failure]:
    with (
        ordinary.empty_place() as (project, home),
        closing(Installation(project, home, pool)) as installation,
        closing(OpenCodeRuntime(installation, context.runtime.model, lambda name, data: None)) as runtime,
    ):
        return _play(runtime, None, ordinary.ordinary_steps(None, "general"))


def _failed_calls(family: Family) -> list[Failure]:
    failures = []
    for call in family.calls:
        words = call.error or ""
        if _PLAN_LIMIT in words:
            continue
        if call.execution == "failed" or is_crash(words) or ordinary.what_is_lacking(words):
            failures.append(Failure(f"a call of `{call.tool}`", words))
    return failures


def _judge(context: OpenCodeContext, failure: Failure) -> Iterator[Finding]:
    suspects = _suspects(context, failure)
    names = " or ".join(plugin.name for plugin in suspects)
    culprit = f"the plugin {names}" if suspects else "the pack"
    if lack := ordinary.what_is_lacking(failure.words):
        raise NotRun(f"For {failure.doing}, {culprit} needs {lack}.")
    words = failure.words.replace(f"{context.runtime.project.path}/", "").replace(context.home, "~")
    # A plugin may also refuse a prompt or a whole turn on purpose.
    is_certain = is_crash(words) if suspects else failure.is_certain
    report = codes.SESSION_BROKEN.error if is_certain else codes.SESSION_BROKEN.warning
    place = (suspects[0].file, suspects[0].line) if len(suspects) == 1 else (None, None)
    yield report(f"{failure.doing} works in bare {context.release}, and fails with {culprit}: {words[:400]}", *place)


def _suspects(context: OpenCodeContext, failure: Failure) -> list[Plugin]:
    """OpenCode keeps no stack of a hook's error. Its words often quote the code, which narrows the plugins down."""
    plugins = [plugin for plugin in context.declared.plugins or context.installed.plugins if plugin.server]
    plugins = [plugin for plugin in plugins if not plugin.external or context.pack.setup.config.external == "run"]
    quoted = _QUOTED_CODE.search(failure.words)
    clue = quoted[quoted.lastindex or 0] if quoted else failure.words
    for text in (clue, "execute." if failure.doing.startswith("a call") else ".hook("):
        if having := [plugin for plugin in plugins if text.encode() in _code_of(context, plugin)]:
            return having
    return plugins


def _code_of(context: OpenCodeContext, plugin: Plugin) -> bytes:
    return b"\n".join(read_bytes(file.path) for file in files_with_imports(context.pack, plugin))
