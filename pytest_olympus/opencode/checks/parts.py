"""Sees that skills, instruction files, plugins and MCP servers load, and that they reach the model."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks import subjects
from pytest_olympus.opencode.checks.context import OpenCodeContext, why_not
from pytest_olympus.opencode.checks.loading import not_loaded
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
from pytest_olympus.opencode.reader.model import External, Plugin
from pytest_olympus.runtimes import call, even_if_not_offered, together
from pytest_olympus.runtimes.batch import PlayAlone, Share
from pytest_olympus.runtimes.checks import contains
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.steps import DEADLINE
from pytest_olympus.traces.model import Family

_LOG_LAG = 3.0
_SAMPLE = 2000
"""Characters of a skill that are compared, since OpenCode may cut a long tool result short."""
_SKILLS_IN_A_SESSION = 8
"""More could fill the context window."""


def skill(context: OpenCodeContext, name: str) -> Iterator[Finding]:
    place = context.declared.skills[name].file, None
    listed = context.loaded.skills().get(name)
    if listed is None:
        yield not_loaded(context, f"the skill {name!r}", place)
        return
    user = context.first_agent(lambda agent: context.decide(agent, "skill", name) != "deny", "may use the skill")
    if context.share:
        family, requests, given = _load_in_shared_session(context, context.share, user, name)
    else:
        family = context.run_as(user, call("skill", id=name))
        requests = context.requests(family, user)
        given = "\n".join(requests[-1].results) if requests else ""
    offered = context.installed.skills.get(name, context.declared.skills[name]).offered
    if not (requests and contains(given, listed.content.strip()[:_SAMPLE])):
        yield codes.NOT_SENT.error(f"{user!r} could not load the skill in {context.release}: {why_not(family)}", *place)
    elif offered and f"<id>{name}</id>" not in requests[0].instructions:
        yield codes.NOT_SENT.error(f"{context.release} does not offer the skill {name!r} to {user!r}", *place)


def _load_in_shared_session(
    context: OpenCodeContext, share: Share, user: str, name: str
) -> tuple[Family, list[Request], str]:
    """One reply loads several skills. Gives the family, the user's requests and the result of this skill's call."""

    def load(names: list[str]) -> tuple[Family, list[Request]]:
        model, calls = share.batch.new_model(), [even_if_not_offered(call("skill", id=each)) for each in names]
        with closing(OpenCodeRuntime(context.runtime.installation, model, lambda name, data: None)) as runtime:
            shared = OpenCodeContext(context.pack, runtime, context.scope)
            family = shared.run_as(user, together(*calls))
            return family, shared.requests(family, user)

    (family, requests), _ = share.gather(("skill", user, (share.number - 1) // _SKILLS_IN_A_SESSION), name, load)
    context.runtime.keep_family(family)
    for item in requests[-1].body["input"] if requests else ():
        if item.get("name") == "skill" and json.loads(item["arguments"]) == {"id": name}:
            return family, requests, requests[-1].result_of(item["call_id"]) or ""
    raise PlayAlone("the shared session did not call the skill")


def _instructions_sent(context: OpenCodeContext) -> str:
    user = context.first_agent(lambda _: True, "can be run")
    return "\n".join(request.instructions for request in context.requests(context.run_as(user), user))


def instructions(context: OpenCodeContext) -> Iterator[Finding]:
    sent = _instructions_sent(context)
    installed = {Path(file.dest).name for file in context.installed.instructions}
    sources = {(file.scope, file.dest): file.name for file in context.declared.instructions}
    for file in context.installed.instructions:
        if not contains(sent, read_bytes(file.path).decode("utf-8-sig", errors="replace")):
            name = sources.get((file.scope, file.dest), file.name)
            yield codes.NOT_SENT.error(f"{context.release} did not send this file to the model", name)
    for file in subjects.instructions(context.pack):
        if Path(file.dest).name not in installed:
            yield codes.NOT_SENT.error("this instruction file is not installed in this scope", file.name)


def plugin(context: OpenCodeContext, declared: Plugin) -> Iterator[Finding]:
    place, what = (declared.file, declared.line), f"the plugin {declared.name}"
    same = [
        p for p in context.installed.plugins if Path(p.dest or p.name).name == Path(declared.dest or declared.name).name
    ]
    if not same:
        yield not_loaded(context, what, place)
        return
    installed = next((p for p in same if p.dest == declared.dest), same[0])
    folder = context.runtime.project.path if installed.scope == "project" else context.runtime.home.path
    path = (folder / (installed.dest or "")).resolve()
    if not installed.server:
        if reason := _in_the_ui(context, path):
            yield codes.NOT_LOADED.error(f"{what} failed in the terminal UI of {context.release}: {reason}", *place)
        return
    for found in context.loaded.plugins():
        if found.source.target == installed.name or (
            installed.dest and found.source.path and Path(found.source.path).resolve().is_relative_to(path)
        ):
            if found.state.status != "active":
                reason = _why_failed(context, found.state).replace(f"{folder.resolve()}/", "")
                _require_dependency(context, installed, reason)
                yield codes.NOT_LOADED.error(f"{what} failed in {context.release}: {reason}", *place)
            return
    yield not_loaded(context, what, place)


def _require_dependency(context: OpenCodeContext, plugin: Plugin, reason: str) -> None:
    """OpenCode 2.2.5 installs nothing for a local plugin, and no copy of a pack has node_modules."""
    if not (missing := re.search(r"Cannot find (?:package|module) '((?:@[^/']+/)?[^./'][^/']*)", reason)):
        return
    for file in context.runtime.installation.pack.files:
        folder, _, name = file.dest.rpartition("/")
        covers = name == "package.json" and file.scope == plugin.scope and f"{plugin.dest}/".startswith(f"{folder}/")
        if covers and re.search(rf'"{re.escape(missing[1])}"\s*:'.encode(), read_bytes(file.path)):
            raise NotRun(
                f"The plugin imports {missing[1]}, which its package.json lists, but node_modules is not part of a "
                "pack. Bundle the plugin in `prepare`, or give an `installer` that installs its dependencies."
            )


def _why_failed(context: OpenCodeContext, state: replies.State) -> str:
    """The API often says only that a plugin failed. The cause is in the log, which is written a moment later."""

    def logged() -> re.Match[str] | None:
        return re.search(rf'ref={state.ref} cause="Cause\(\[Die\((.*)\)\]\)"', context.loaded.service.log())

    cause = notifier.wait_until(logged, _LOG_LAG) if state.error == "Plugin failed to load" else None
    return (cause[1] if cause else state.error or state.status).partition("\n")[0]


def _in_the_ui(context: OpenCodeContext, path: Path) -> str | None:
    """Why a plugin of the terminal UI fails, if it does. No API lists one: only the UI's log and screen tell."""
    with context.runtime.tui() as tui:
        if not notifier.wait_until(lambda: "plugin reconciliation completed" in tui.log(), DEADLINE):
            raise context.loaded.client.unreadable("the plugins of its terminal UI", "its log does not tell of them")
        tui.submit("/plugins")
        shown = tui.see("Plugins", "TUI", "local") + "".join(tui.notices.copy())
        ours = re.compile(rf'plugin operation failed.* error=("[^"]*"|\S+).* target="?{re.escape(str(path))}["\s]')
        if failure := ours.search(tui.log()):
            return failure[1].strip('"')
    # A crash names the plugin only by the id in its code.
    code = b"".join(read_bytes(file) for file in path.glob("tui.*")) + b"".join(map(read_bytes, path.glob("tui/*.*")))
    only_one = sum(not plugin.server for plugin in context.installed.plugins) == 1
    for crash in re.finditer(r"(\S+) crashed in[^┃\n]*", shown):
        if only_one or crash[1].encode() in code:
            return crash[0].strip()
    if "crashed in" in shown or "to view details" in shown:
        raise NotRun("The plugin loads, but the notice of another fault would hide that of its crash. Fix that first.")
    return None


def fetched(context: OpenCodeContext, part: External) -> Iterator[Finding]:
    """Instructions or skills at a URL."""
    if part.kind == "instructions":
        arrived = part.name in _instructions_sent(context)
    else:
        cache = Path(context.runtime.home.env["XDG_CACHE_HOME"])
        arrived = any(Path(listed.path).is_relative_to(cache) for listed in context.loaded.skills().values())
    if not arrived:
        yield not_loaded(context, f"the {part.kind} at {part.name}", (part.file, part.line))
