"""Compares what OpenCode loaded with what the pack declares. No model is involved."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding, Place
from pytest_olympus.installers.parts import counterpart, parts_of
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.reader.model import Agent
from pytest_olympus.opencode.reader.permissions import RENAMED_MEDIA_ACTIONS, Rule
from pytest_olympus.pack import expectations
from pytest_olympus.pack.config.expect import ExpectedPermission
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reading import Reading
from pytest_olympus.runtimes.checks import contains

_COMMAND = re.compile(r"(?:\.opencode|\.config/opencode)/commands?/(.+)\.md")
_PLUGIN = re.compile(r"(?:\.opencode|\.config/opencode)/plugins?/([^/]+)")
_SKILL = re.compile(r".*/([^/]+)/SKILL\.md")


def not_loaded(context: OpenCodeContext, what: str, place: Place) -> Finding:
    """With the reader's reason, where it has one."""
    reasons = [f for f in context.pack.findings if f.file == place[0] and f.code.endswith(("-dropped", "-refused"))]
    if not reasons and _is_left_out(context, place[0]):
        message = f"the installer leaves out {what}. Install it where {context.release} reads it"
        return codes.NOT_LOADED.error(message, *place)
    because = f": {reasons[0].message}" if reasons else ""
    line = reasons[0].line if reasons else place[1]
    return codes.NOT_LOADED.error(f"{context.release} did not load {what}{because}", place[0], line)


def _is_left_out(context: OpenCodeContext, file: str | None) -> bool:
    """Whether the file declares a part that is not among the installed ones."""
    installed = parts_of(context.runtime.installation.pack)
    declared = [key for key, part in parts_of(context.pack).items() if part.file.name == file]
    return any(counterpart(key, installed) is None for key in declared)


def roster(context: OpenCodeContext) -> Iterator[Finding]:
    """All that is not about one agent: who else is listed, the default agent, and the files that were dropped."""
    for name in context.agents:
        if name not in context.installed.roster and name not in context.installed.dropped:
            yield codes.UNDECLARED.warning(f"{context.release} also lists the agent {name!r}")
    first, default = next(iter(context.agents), None), context.installed.default_agent
    if first != default and first in context.installed.roster:
        yield codes.LOADED_OTHERWISE.error(f"the default agent of {context.release} is {first!r}, not {default!r}")
    if (model := context.installed.model) and model not in context.catalogue:
        naming = context.declared if context.declared.model == model else context.installed
        message = f"{context.release} has no model {model}, the pack's default"
        yield codes.NOT_IN_CATALOGUE.error(message, *naming.model_place)
    yield from _dropped_files(context)
    if context.pack.setup.config.external == "skip":
        for part in context.declared.external:
            message = f"the {part.kind} {part.name} needs the network, and was not exercised"
            yield codes.NOT_EXERCISED.warning(message, part.file, part.line)
    for reference in context.declared.unresolved:
        if reference.agent not in context.agents:
            message = f"no plugin registered an agent {reference.agent!r}"
            yield context.unknown_agent(reference.agent, message, (reference.file, reference.line))


def _dropped_files(context: OpenCodeContext) -> Iterator[Finding]:
    dropped = {finding.file for finding in context.pack.findings if finding.code.endswith(("-dropped", "-refused"))}
    active = [
        Path(plugin.source.path or "").name for plugin in context.loaded.plugins() if plugin.state.status == "active"
    ]
    kinds: list[tuple[str, re.Pattern[str], Container[str]]] = [
        ("command", _COMMAND, context.loaded.commands()),
        ("skill", _SKILL, context.loaded.skills()),
        ("plugin", _PLUGIN, active),
    ]
    for kind, pattern, listed in kinds:
        for file in context.pack.files:
            match = pattern.fullmatch(file.dest)
            if match and "opencode" in file.runtimes and file.name in dropped and match[1] not in listed:
                yield not_loaded(context, f"the {kind} {match[1]!r}", (file.name, None))


def agent(context: OpenCodeContext, name: str) -> Iterator[Finding]:
    if name not in context.agents:
        yield not_loaded(context, f"the agent {name!r}", context.place(name))
    elif name not in context.installed.roster:
        message = f"{context.release} loads {name!r}, although OpenCode 2.2.5 drops its file"
        yield codes.LOADED_OTHERWISE.warning(message, *context.place(name))
    else:
        for difference in _differences(context, context.installed.roster[name], context.agents[name]):
            yield context.finding(codes.LOADED_OTHERWISE, name, f"{context.release} loads {name!r} {difference}")


def _differences(context: OpenCodeContext, declared: Agent, real: replies.Agent) -> Iterator[str]:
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
    listed = map(_under_new_name, real.permissions)
    for rule in declared.permissions:
        # Each search goes on from the last match, so the order counts too.
        if rule.file and _under_new_name(rule.listed(context.home)) not in listed:
            yield f"without its permission rule {rule}"
            return


def _under_new_name(rule: dict[str, str]) -> dict[str, str]:
    """A rule whose action a release renames as it loads is still the same rule."""
    return rule | {"action": RENAMED_MEDIA_ACTIONS.get(rule["action"], rule["action"])}


def expected(context: OpenCodeContext) -> Iterator[Finding]:
    """Judge `expect` on the agents that OpenCode lists, those that plugins register included."""
    pack, expect = _as_loaded(context), context.pack.setup.config.expect
    known = {*context.agents, *context.declared.roster, *context.declared.dropped}
    names = [
        name
        for name in expect.agents
        if name in known or not expectations.loads_outside(context.pack, name, "opencode")
    ]
    named = (*names, *(wanted.agent for wanted in expect.permissions))
    unknown = {name: why for name in named if (why := context.why_unknown(name))}
    for name in names:
        if name not in unknown:
            for found in expectations.judge_agent(pack, name):
                yield _in_release(context, found)
    if expect.roster:
        yield from (_in_release(context, found) for found in expectations.judge_roster(pack))
    for index, wanted in enumerate(expect.permissions):
        place = context.pack.setup.place("expect", "permissions", index)
        if wanted.agent in unknown:
            continue
        if wanted.agent not in context.agents:
            yield codes.EXPECTATION.error(f"{context.release} did not load the agent {wanted.agent!r}", *place)
        elif problem := _other_decision(context, pack, wanted):
            yield codes.EXPECTATION.error(problem, *place)
    if unknown:
        raise NotRun(next(iter(unknown.values())))


def _in_release(context: OpenCodeContext, found: Finding) -> Finding:
    report = codes.EXPECTATION.warning if found.warning else codes.EXPECTATION.error
    return report(f"in {context.release}, {found.message}", found.file, found.line)


def _other_decision(context: OpenCodeContext, pack: Pack, wanted: ExpectedPermission) -> str | None:
    for action, resource in expectations.permission_instances(pack, wanted):
        effect = context.decide(wanted.agent, action, resource)
        if effect != wanted.effect:
            asked = f"{action} on {resource!r}"
            return f"{context.release} gives {wanted.agent!r} {effect} for {asked}, not {wanted.effect}"
    return None


def _as_loaded(context: OpenCodeContext) -> Pack:
    """The pack with the agents that OpenCode lists, in the place of those that its files declare."""

    def agent_of(real: replies.Agent) -> Agent:
        # With no plugin that could have registered it, an unknown agent is built into this release.
        undeclared = Agent(real.id, (), builtin=not context.installed.has_plugins)
        declared = context.declared.roster.get(real.id) or context.installed.roster.get(real.id) or undeclared
        written = {tuple(rule.listed(context.home).values()): rule for rule in declared.permissions}
        rules = [(rule["action"], rule["resource"], rule["effect"]) for rule in real.permissions]
        return replace(
            declared,
            permissions=tuple(written.get(rule) or Rule(*rule) for rule in rules),  # type: ignore[arg-type]
            system=real.system,
            mode=real.mode,  # type: ignore[arg-type]
            model=real.model.name if real.model else None,
            variant=real.model.variant if real.model else None,
        )

    agents = {name: agent_of(real) for name, real in context.agents.items()}
    dropped = {name: file for name, file in context.declared.dropped.items() if name not in agents}
    opencode = replace(context.installed, roster=agents, dropped=dropped, plugins=())
    return replace(context.pack, readings={"opencode": Reading(opencode, loads=True)})
