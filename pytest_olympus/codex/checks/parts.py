"""Follows a pack's instructions, skills, hooks and MCP servers into Codex, and on to the model."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.checks.cost import weigh
from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.driver.dialect import offered
from pytest_olympus.codex.reader.subjects import is_external
from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_text
from pytest_olympus.runtimes.checks import contains
from pytest_olympus.runtimes.mcp_startup import why_not_started
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.request import Request, strings_in
from pytest_olympus.runtimes.steps import DEADLINE, Step, call, repeat, say
from pytest_olympus.traces.model import Family

_LIST_TOOLS = "text(ALL_TOOLS.map(tool => tool.name).filter(name => name.startsWith('mcp__')).join(' '))"


@dataclass(frozen=True)
class _InvokedSkills:
    """`texts` are the pieces of the request's history. Only `listed` is set if no skill could be invoked."""

    listed: replies.Skills
    family: Family | None = None
    request: Request | None = None
    texts: tuple[str, ...] = ()


def judge_instructions(context: CodexContext) -> Iterator[Finding]:
    """The file that should win in each folder does, and all of it reaches the model."""
    run = context.start(say("Done."))
    run.join()
    weigh(context, None, context.runtime.model.requests[-1])
    sent = context.runtime.model.requests[-1].text
    sources = {Path(source).resolve() for source in run.settings.instruction_sources}
    winners = ", ".join(sorted(map(context.name_of, sources))) or "no instruction file"
    for each in context.installed.instructions:
        name = context.name_of(each.file.path)
        if each.file.path.resolve() not in sources:
            yield codes.INSTRUCTIONS_NOT_SENT.error(f"{context.release} read {winners} instead", name)
        elif not contains(sent, each.text):
            yield codes.INSTRUCTIONS_NOT_SENT.error(f"{context.release} did not send all of it to the model", name)
    if not context.installed.instructions:
        for each in context.declared.instructions:
            yield context.not_installed("this instruction file", each.file)


def judge_skill(context: CodexContext, name: str) -> Iterator[Finding]:
    """The skill is listed, the model is told of it, and invoking it gives the model its text."""
    declared = next(skill for skill in context.pack.codex_skills if skill.id == name)
    if context.share:
        played, position = context.share.gather("skills", name, partial(_invoke_skills, context))
        if position and played.family:
            context.runtime.keep_family(played.family)
    else:
        played = _invoke_skills(context, [name])
    found, request = played.listed, played.request
    skill = _find_skill(found, name)
    if not (skill and skill.enabled and request):
        errors = [error.message for error in found.errors if context.name_of(error.path) == declared.file]
        if skill:
            cause = "switched it off"
        elif errors:
            cause = f"drops it: {errors[0]}"
        else:
            cause = "does not list it"
        yield codes.SKILL_NOT_SENT.error(f"{context.release} {context.shortened(cause)}", declared.file)
        return
    if declared.offered and f"\n- {skill.name}:" not in request.instructions:
        yield codes.SKILL_NOT_SENT.error(f"{context.release} does not tell the model of it", declared.file)
    sent = request.text
    if context.share:  # another skill may quote this one
        sent = "\n".join(text for text in played.texts if f"<path>{skill.path}</path>" in text)
    if not contains(sent, read_text(Path(skill.path))):
        yield codes.SKILL_NOT_SENT.error(f"{context.release} did not send all of it when it was invoked", declared.file)


def _invoke_skills(context: CodexContext, names: list[str]) -> _InvokedSkills:
    """One turn invokes all of these that Codex lists."""
    listed = context.service.skills()
    invoked = []
    for name in names:
        if (skill := _find_skill(listed, name)) and skill.enabled:
            invoked.append({"type": "skill", "name": skill.name, "path": skill.path})
    if not invoked:
        return _InvokedSkills(listed)
    family = context.runtime.session().prompt(say("Done."), attach=invoked).join()
    request = context.runtime.model.requests[-1]
    return _InvokedSkills(listed, family, request, tuple(strings_in(request.body["input"])))


def _find_skill(listed: replies.Skills, name: str) -> replies.Skill | None:
    for skill in listed.skills:
        if skill.name.rpartition(":")[2] == name.rpartition(":")[2]:
            return skill
    return None


def judge_hooks(context: CodexContext) -> Iterator[Finding]:
    found = context.service.hooks()
    for_other_systems = [hook for hook in context.installed.hooks if not hook.runs_here]
    for warning in found.complaints:
        is_meant = for_other_systems and warning.startswith("skipping empty hook command")
        if not is_meant:
            yield codes.HOOK_NOT_LOADED.error(f"{context.release} says: {context.shortened(warning)}")
    listed = Counter((Path(hook.source_path).resolve(), hook.command) for hook in found.hooks)
    for hook in context.installed.hooks:
        key, place = (hook.file.path.resolve(), hook.command_here), context.hook_place(hook)
        if not hook.runs_here:
            yield codes.NOT_EXERCISED.warning(f"the {hook.event} hook has no command for this system", *place)
            continue
        listed[key] -= 1
        if listed[key] < 0:
            yield codes.HOOK_NOT_LOADED.error(f"{context.release} does not list this {hook.event} hook", *place)
    yield from lost_hooks(context)


def lost_hooks(context: CodexContext) -> Iterator[Finding]:
    """An installer may rewrite a hook's command, so hooks are counted by their event."""
    left = Counter(hook.event for hook in context.installed.hooks)
    for hook in context.declared.hooks:
        left[hook.event] -= 1
        if left[hook.event] < 0:
            yield context.not_installed(f"the {hook.event} hook", hook.file, hook.line)


def judge_mcp_server(context: CodexContext, name: str) -> Iterator[Finding]:
    place = context.setting_place("mcp_servers", name)
    if not (settings := context.installed.config.get("mcp_servers", name)):
        yield from context.lost_settings([("mcp_servers", name)])
        return
    if is_external(settings) and context.service.external != "run":
        raise _switched_off("mcp_servers", name)
    run = context.session()
    state = final_state(context, run.session, name)
    if state.status != "ready":
        cause = context.shortened(packs_fault(context, name, settings, state))
        yield codes.MCP_FAILED.error(f"the MCP server {name!r} did not start: {cause}", *place)
        return
    servers = context.service.client.pages(replies.McpServer, "mcpServerStatus/list", threadId=run.session)
    if not any(server.tools for server in servers if server.name == name):
        return

    def look(request: Request) -> Step:
        return call("exec", input=_LIST_TOOLS) if "exec" in request.tools and not request.results else say("Done.")

    run.prompt(repeat(look)).join()
    request = context.runtime.model.requests[-1]
    # A model without scripts is told of the server, and searches for its tools.
    sent = re.sub(r"\W", "_", json.dumps(request.body))
    searchable = any(
        f"- {name}" in tool.get("description", "") for key, tool in offered(request.body) if key == "tool_search"
    )
    if not searchable and re.sub(r"\W", "_", f"mcp__{name}") not in sent:
        yield codes.MCP_FAILED.error(f"no tool of the MCP server {name!r} reached the model", *place)


def packs_fault(context: CodexContext, name: str, settings: Mapping[str, Any], state: replies.McpEvent) -> str:
    """Why a server did not start. Raises NotRun if that need not be the pack's fault."""
    context.service.require_machine_for(name, settings)
    cwd = context.folder / str(settings.get("cwd", ""))
    return why_not_started(str(settings.get("command", "")), cwd, state.error or state.status)


def final_state(context: CodexContext, session: str, name: str) -> replies.McpEvent:
    """Wait until the thread's own connection to a server is up, or has failed. Codex's first turn would not."""
    threads = context.service.events.threads
    states = threads[session].mcp

    def final() -> replies.McpEvent | None:
        context.service.client.raise_faults()
        if name in states:
            return states[name] if states[name].status != "starting" else None
        # Once it knows a server's tools from one thread, Codex 0.177 does not start it for the next until needed.
        for thread in threads.copy().values():
            if (earlier := thread.mcp.get(name)) and earlier.status == "ready":
                return earlier
        return None

    if not (state := notifier.wait_until(final, DEADLINE)):
        raise HarnessError(f"{context.release} did not say within {DEADLINE:g} s whether the server {name!r} started.")
    if state.status == "cancelled":
        raise NotRun(f"{context.release} cancelled the start of the server {name!r}, which is not the server's doing")
    return state


def judge_plugin(context: CodexContext, name: str) -> Iterator[Finding]:
    if not context.installed.config.source("plugins", name):
        yield from context.lost_settings([("plugins", name)])
        return
    if context.service.external == "run":
        raise NotRun("Codex plugins come from a marketplace, and no check judges them")
    raise _switched_off("plugins", name)


def _switched_off(*keys: str) -> NotRun:
    return NotRun(f"`{'.'.join(keys)}` needs the network. Set `external: skip` or `external: run` in olympus.yaml")
