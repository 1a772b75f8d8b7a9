"""Sees that skills, instruction files, plugins and MCP servers load, and that they reach the model."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from pytest_olympus.documents import read_bytes
from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.findings import Finding
from pytest_olympus.pack.opencode.model import External, Plugin
from pytest_olympus.runtimes import call
from pytest_olympus.runtimes.opencode import codes
from pytest_olympus.runtimes.opencode.proofs.loading import not_loaded
from pytest_olympus.runtimes.opencode.proofs.trial import Trial, contains, why_not

_SAMPLE = 2000
"""Characters of a skill that are compared, since OpenCode may cut a long tool result short."""


def skill(trial: Trial, name: str) -> Iterator[Finding]:
    place = trial.declared.skills[name].file, None
    listed = trial.loaded.skills().get(name)
    if listed is None:
        yield not_loaded(trial, f"the skill {name!r}", place)
        return
    user = trial.first_agent(lambda agent: trial.decide(agent, "skill", name) != "deny", f"may use the skill {name!r}")
    family = trial.run_as(user, call("skill", id=name))
    requests = trial.requests(family, user)
    offered = trial.installed.skills.get(name, trial.declared.skills[name]).offered
    if not (requests and contains("\n".join(requests[-1].results), listed.content.strip()[:_SAMPLE])):
        yield codes.NOT_SENT.error(f"{user!r} could not load the skill in {trial.opencode}: {why_not(family)}", *place)
    elif offered and f"<id>{name}</id>" not in requests[0].instructions:
        yield codes.NOT_SENT.error(f"{trial.opencode} does not offer the skill {name!r} to {user!r}", *place)


def _instructions_sent(trial: Trial) -> str:
    user = trial.first_agent(lambda _: True, "can be run")
    return "\n".join(request.instructions for request in trial.requests(trial.run_as(user), user))


def instructions(trial: Trial) -> Iterator[Finding]:
    sent = _instructions_sent(trial)
    installed = {Path(file.dest).name for file in trial.installed.instructions}
    sources = {(file.scope, file.dest): file.name for file in trial.declared.instructions}
    for file in trial.installed.instructions:
        if not contains(sent, read_bytes(file.path).decode("utf-8-sig", errors="replace")):
            name = sources.get((file.scope, file.dest), file.name)
            yield codes.NOT_SENT.error(f"{trial.opencode} did not send this file to the model", name)
    for file in trial.declared.instructions:
        if Path(file.dest).name not in installed:
            # A repository's own AGENTS.md is often for its contributors, and no part of what it installs.
            report = codes.NOT_SENT.warning if file.dest == "AGENTS.md" else codes.NOT_SENT.error
            yield report("this instruction file is not installed in this scope", file.name)


def plugin(trial: Trial, declared: Plugin) -> Iterator[Finding]:
    place, what = (declared.file, declared.line), f"the plugin {declared.name}"
    same = [
        p for p in trial.installed.plugins if Path(p.dest or p.name).name == Path(declared.dest or declared.name).name
    ]
    if not same:
        yield not_loaded(trial, what, place)
        return
    installed = next((p for p in same if p.dest == declared.dest), same[0])
    folder = trial.runtime.project.path if installed.scope == "project" else trial.runtime.home.path
    path = (folder / (installed.dest or "")).resolve()
    if not installed.server:
        yield from _in_the_ui(trial, declared, path)
        return
    for found in trial.loaded.plugins():
        if found.source.target == installed.name or (
            installed.dest and found.source.path and Path(found.source.path).resolve().is_relative_to(path)
        ):
            if found.state.status != "active":
                yield codes.NOT_LOADED.error(f"{what} failed in {trial.opencode}: {found.state.error}", *place)
            return
    yield not_loaded(trial, what, place)


def _in_the_ui(trial: Trial, declared: Plugin, path: Path) -> Iterator[Finding]:
    """No API lists a plugin of the terminal UI, so ask the UI's own dialog."""
    with trial.runtime.tui() as tui:
        shown = tui.screen
        tui.submit("/plugins")
        try:
            shown += tui.see("Plugins", "local")
        except PackFault:
            yield not_loaded(trial, f"the plugin {declared.name}", (declared.file, declared.line))
            return
        failures = [line for line in tui.log().splitlines() if "plugin operation failed" in line and str(path) in line]
    reasons = [match[1] for line in failures if (match := re.search(r'error=("[^"]*"|\S+)', line))]
    if failures or "crashed in slot" in shown:
        reason = reasons[0] if reasons else "see the saved screen"
        message = f"the plugin {declared.name} failed in the terminal UI of {trial.opencode}: {reason}"
        yield codes.NOT_LOADED.error(message, declared.file, declared.line)


def mcp_server(trial: Trial, name: str) -> Iterator[Finding]:
    declared = trial.declared.mcp[name]
    place, state = (declared.file, declared.line), trial.loaded.mcp_servers().get(name)
    if state is None:
        yield not_loaded(trial, f"the MCP server {name!r}", place)
    elif state.status == "needs_auth":
        raise NotRun(f"The MCP server {name!r} needs a login.")
    elif state.status != "connected":
        message = f"the MCP server {name!r} is {state.status} in {trial.opencode}: {state.error or 'no reason given'}"
        yield codes.NOT_LOADED.error(message, *place)
    elif name not in trial.runtime.installation.mcp_offered:
        yield codes.NOT_SENT.error(f"the MCP server {name!r} connects, but no agent is offered a tool of it", *place)


def fetched(trial: Trial, part: External) -> Iterator[Finding]:
    """Instructions or skills at a URL."""
    if part.kind == "instructions":
        arrived = part.name in _instructions_sent(trial)
    else:
        cache = Path(trial.runtime.home.env["XDG_CACHE_HOME"])
        arrived = any(Path(listed.path).is_relative_to(cache) for listed in trial.loaded.skills().values())
    if not arrived:
        yield not_loaded(trial, f"the {part.kind} at {part.name}", (part.file, part.line))
