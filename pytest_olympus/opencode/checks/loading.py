"""Compares what OpenCode loaded with what the pack declares. No model is involved."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding, Place
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.trial import Trial
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.reader.model import Agent
from pytest_olympus.opencode.reader.permissions import Rule
from pytest_olympus.pack import expectations
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.proving import contains

_COMMAND = re.compile(r"(?:\.opencode|\.config/opencode)/commands?/(.+)\.md")
_PLUGIN = re.compile(r"(?:\.opencode|\.config/opencode)/plugins?/([^/]+)")
_SKILL = re.compile(r".*/([^/]+)/SKILL\.md")


def not_loaded(trial: Trial, what: str, place: Place) -> Finding:
    """With the reader's reason, where it has one."""
    reasons = [f for f in trial.pack.findings if f.file == place[0] and f.code.endswith(("-dropped", "-refused"))]
    because = f": {reasons[0].message}" if reasons else ""
    line = reasons[0].line if reasons else place[1]
    return codes.NOT_LOADED.error(f"{trial.opencode} did not load {what}{because}", place[0], line)


def roster(trial: Trial) -> Iterator[Finding]:
    """All that is not about one agent: who else is listed, the default agent, and the files that were dropped."""
    for name in trial.agents:
        if name not in trial.installed.roster and name not in trial.installed.dropped:
            yield codes.UNDECLARED.warning(f"{trial.opencode} also lists the agent {name!r}")
    first, default = next(iter(trial.agents), None), trial.installed.default_agent
    if first != default and first in trial.installed.roster:
        yield codes.LOADED_OTHERWISE.error(f"the default agent of {trial.opencode} is {first!r}, not {default!r}")
    if (model := trial.installed.model) and model not in trial.catalogue:
        file = trial.declared.configs[-1].name if trial.declared.configs else None
        yield codes.NOT_IN_CATALOGUE.error(f"{trial.opencode} has no model {model}, the pack's default", file)
    yield from _dropped_files(trial)
    for part in trial.declared.external if trial.pack.setup.config.external == "skip" else ():
        message = f"the {part.kind} {part.name} needs the network, and was not exercised"
        yield codes.NOT_EXERCISED.warning(message, part.file, part.line)
    for reference in trial.declared.unresolved:
        if reference.agent not in trial.agents:
            message = f"no plugin registered an agent {reference.agent!r}"
            yield trial.unknown_agent(reference.agent, message, (reference.file, reference.line))


def _dropped_files(trial: Trial) -> Iterator[Finding]:
    dropped = {finding.file for finding in trial.pack.findings if finding.code.endswith(("-dropped", "-refused"))}
    active = [
        Path(plugin.source.path or "").name for plugin in trial.loaded.plugins() if plugin.state.status == "active"
    ]
    kinds: list[tuple[str, re.Pattern[str], Container[str]]] = [
        ("command", _COMMAND, trial.loaded.commands()),
        ("skill", _SKILL, trial.loaded.skills()),
        ("plugin", _PLUGIN, active),
    ]
    for kind, pattern, listed in kinds:
        for file in trial.pack.files:
            name = match[1] if file.runtime != "codex" and (match := pattern.fullmatch(file.dest)) else None
            if name and file.name in dropped and name not in listed:
                yield not_loaded(trial, f"the {kind} {name!r}", (file.name, None))


def agent(trial: Trial, name: str) -> Iterator[Finding]:
    if name not in trial.agents:
        yield not_loaded(trial, f"the agent {name!r}", trial.place(name))
    elif name not in trial.installed.roster:
        message = f"{trial.opencode} loads {name!r}, although OpenCode 2.2.5 drops its file"
        yield codes.LOADED_OTHERWISE.warning(message, *trial.place(name))
    else:
        for difference in _differences(trial, trial.installed.roster[name], trial.agents[name]):
            yield trial.finding(codes.LOADED_OTHERWISE, name, f"{trial.opencode} loads {name!r} {difference}")


def _differences(trial: Trial, declared: Agent, real: replies.Agent) -> Iterator[str]:
    values = {
        "mode": (declared.mode, real.mode),
        "hidden": (declared.hidden, real.hidden),
        "model": (declared.model, real.model.name if real.model else None),
        "effort": (declared.variant, real.model.variant if real.model else None),
        "description": (declared.description, real.description),
    }
    for key, (wanted, found) in values.items():
        # What the files leave open, OpenCode or a plugin may fill in.
        if wanted is not None and wanted != found:
            yield f"without its {key} {wanted!r}" if found is None else f"with {key} {found!r}, not {wanted!r}"
    if declared.system and not contains(real.system or "", declared.system):
        yield "without its prompt"
    listed = iter(real.permissions)
    if lost := [rule for rule in declared.permissions if rule.file and rule.listed(trial.home) not in listed]:
        yield f"without its permission rule {lost[0]}"


def expected(trial: Trial) -> Iterator[Finding]:
    """Judge `expect` on the agents that OpenCode lists, those that plugins register included."""
    pack, expect = _as_loaded(trial), trial.pack.setup.config.expect
    roles = trial.pack.codex.roles if trial.pack.codex else {}
    known = {*trial.agents, *trial.declared.roster, *trial.declared.dropped}
    names = [name for name in expect.agents if name in known or name not in roles]
    named = (*names, *(wanted.agent for wanted in expect.permissions))
    unknown = {name: why for name in named if (why := trial.why_unknown(name))}
    for name in names:
        for found in () if name in unknown else expectations.judge_agent(pack, name):
            yield codes.EXPECTATION.error(f"in {trial.opencode}, {found.message}", found.file, found.line)
    for index, wanted in enumerate(expect.permissions):
        place = trial.pack.setup.place("expect", "permissions", index)
        if wanted.agent in unknown:
            continue
        if wanted.agent not in trial.agents:
            yield codes.EXPECTATION.error(f"{trial.opencode} did not load the agent {wanted.agent!r}", *place)
        elif (effect := trial.decide(wanted.agent, wanted.action, wanted.resource)) != wanted.effect:
            asked = f"{wanted.action} on {wanted.resource!r}"
            message = f"{trial.opencode} gives {wanted.agent!r} {effect} for {asked}, not {wanted.effect}"
            yield codes.EXPECTATION.error(message, *place)
    if unknown:
        raise NotRun(next(iter(unknown.values())))


def _as_loaded(trial: Trial) -> Pack:
    def agent_of(real: replies.Agent) -> Agent:
        declared = trial.declared.roster.get(real.id) or Agent(real.id, ())
        written = {tuple(rule.listed(trial.home).values()): rule for rule in declared.permissions}
        rules = [(rule["action"], rule["resource"], rule["effect"]) for rule in real.permissions]
        return replace(
            declared,
            permissions=tuple(written.get(rule) or Rule(*rule) for rule in rules),  # type: ignore[arg-type]
            mode=real.mode,  # type: ignore[arg-type]
            model=real.model.name if real.model else None,
            variant=real.model.variant if real.model else None,
        )

    agents = {name: agent_of(real) for name, real in trial.agents.items()}
    dropped = {name: file for name, file in trial.declared.dropped.items() if name not in agents}
    opencode = replace(trial.installed, roster=agents, dropped=dropped, plugins=())
    return replace(trial.pack, opencode=opencode, codex=None)
