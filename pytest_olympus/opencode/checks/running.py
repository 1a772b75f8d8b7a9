"""Runs each agent, delegation and command, and judges what went out on the wire.

At the depth limit, a wildcard rule is tried on one agent. A rule that names an agent beyond that limit is a finding.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.findings import Finding, Place
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.context import OpenCodeContext, why_not
from pytest_olympus.opencode.checks.cost import weigh
from pytest_olympus.opencode.checks.loading import not_loaded
from pytest_olympus.opencode.checks.shell_parts import judge_shell_parts
from pytest_olympus.opencode.reader.model import route_name
from pytest_olympus.opencode.reader.permissions import Decision
from pytest_olympus.opencode.reader.wildcard import is_literal
from pytest_olympus.runtimes import delegate, together
from pytest_olympus.runtimes.batch import PlayAlone
from pytest_olympus.runtimes.checks import DONE, all_of, contains
from pytest_olympus.runtimes.request import Request

AT_ONCE = 16
"""Children started in one reply, and the most agents on which one wildcard rule is tried."""
_IN_COMPANY = 2
"""The most children that a check starts beside other checks."""

# Arguments, shell output and file references, which OpenCode fills in.
_FILLED_IN = re.compile(r"\$ARGUMENTS|\$\d+|!`[^`]+`|@\S+")


def agent(context: OpenCodeContext, name: str) -> Iterator[Finding]:
    declared, place = context.installed.roster.get(name), context.place(name)
    context.require_listed(name)
    real = context.agents[name]
    if declared:
        model, effort, prompt = declared.model, declared.variant, declared.system
    else:
        model, effort = (real.model.name, real.model.variant) if real.model else (None, None)
        prompt = real.system
    if missing := list(_catalogued(context, model, effort, _model_place(context, name))):
        yield from missing
        return
    family = context.run_as(name)
    if not (requests := context.requests(family, name)):
        yield codes.NOT_SENT.error(f"{context.release} did not run {name!r}: {why_not(family)}", *place)
        return
    if model is None and real.mode != "subagent" and context.installed.model in context.catalogue:
        model = context.installed.model
    yield from _on_the_wire(context, repr(name), requests[0], model, effort, place)
    if prompt and not contains(requests[0].instructions, prompt):
        yield codes.NOT_SENT.error(f"{context.release} ran {name!r} without its prompt", *place)
    yield from weigh(context, name, prompt, requests[0])


def _model_place(context: OpenCodeContext, name: str) -> Place:
    """The line that names an agent's model. An installer or a plugin may have added it."""
    for pack in (context.declared, context.installed):
        if name in pack.roster and (place := pack.roster[name].model_place):
            return place
    return None, None


def plugin_agents(context: OpenCodeContext) -> Iterator[Finding]:
    """The agents that no file declares, held to what OpenCode lists for them."""
    return all_of(agent(context, name) for name in context.agents if name not in context.installed.roster)


def _catalogued(context: OpenCodeContext, model: str | None, effort: str | None, place: Place) -> Iterator[Finding]:
    if model is None:
        return
    if model not in context.catalogue:
        message = f"the catalogue of {context.release} has no model {model}.{did_you_mean(model, context.catalogue)}"
        yield codes.NOT_IN_CATALOGUE.error(message, *place)
    elif effort not in (None, "default", *(efforts := [variant.id for variant in context.catalogue[model].variants])):
        message = f"in {context.release}, {model} has no effort {effort!r}. It has {', '.join(efforts) or 'none'}"
        yield codes.NOT_IN_CATALOGUE.error(message, *place)


def _on_the_wire(
    context: OpenCodeContext, who: str, request: Request, model: str | None, effort: str | None, place: Place
) -> Iterator[Finding]:
    if model is None:
        return
    entry = context.catalogue[model]
    wanted = next((v.settings.get("reasoningEffort") for v in entry.variants if v.id == effort), request.effort)
    if (request.model, request.effort) != (entry.model_id, wanted):
        sent, declared = route_name(request.model, request.effort), route_name(entry.model_id, effort)
        yield codes.WRONG_ROUTE.error(f"{context.release} ran {who} on {sent}, not on {declared}", *place)


def delegation(context: OpenCodeContext, name: str) -> Iterator[Finding]:
    context.require_loaded(name)
    context.require_runnable(name)
    at_limit = context.depth_of(name) >= context.installed.subagent_depth
    targets = _targets(context, name, at_limit)
    names = list(targets)
    if context.share and not at_limit and sum(effect != "deny" for effect, _ in targets.values()) > _IN_COMPANY:
        raise PlayAlone("its own children keep the runtime busy")
    for batch in (names[start : start + AT_ONCE] for start in range(0, len(names), AT_ONCE)):
        family = context.run_as(name, together(*(delegate(target, DONE) for target in batch)))
        if not (requests := context.requests(family, name)):
            raise NotRun(f"{context.release} did not run {name!r}: {why_not(family)}")
        caller = requests[0].session
        made = {member.agent for member in family.children if member.parent == caller}
        errors = {
            call.delegation.agent: call.error for call in family.calls if call.member == caller and call.delegation
        }
        for target in batch:
            effect, rule = targets[target]
            if effect == "deny" and target in made:
                message = f"{name!r} started {target!r} in {context.release}, despite the rule {rule}"
                yield context.finding(codes.DELEGATION, name, message)
            # At the depth limit, a rule that allows everyone is only OpenCode's default, and promises nothing.
            elif effect != "deny" and target not in made and (not at_limit or rule.resource == target):
                message = f"{name!r} may delegate to {target!r}, but {context.release} refused: {errors.get(target)}"
                yield context.finding(codes.DELEGATION, name, message)


def _targets(context: OpenCodeContext, name: str, at_limit: bool) -> dict[str, Decision]:
    targets: dict[str, Decision] = {}
    tried: Counter[object] = Counter()
    for target, listed in context.agents.items():
        if listed.mode != "primary":
            decision = context.installed.decide(name, "subagent", target)
            tried[decision.rule] += 1
            if is_literal(decision.rule.resource) or tried[decision.rule] <= (1 if at_limit else AT_ONCE):
                targets[target] = decision
    return targets


def command(context: OpenCodeContext, name: str) -> Iterator[Finding]:
    source = context.declared.commands[name]
    place = source.file, source.line
    if name not in context.loaded.commands() or name not in context.installed.commands:
        yield not_loaded(context, f"the command /{name}", place)
        return
    declared = context.installed.commands[name]
    context.leave_batch_for(source)
    context.leave_batch_for(declared)
    agent, in_child = context.command_agent(declared)
    if agent not in context.agents:
        yield context.unknown_agent(agent, f"/{name} names the agent {agent!r}, which {context.release} lacks", place)
        return
    naming = source if source.model else declared
    model_place = naming.file, naming.model_line
    if missing := list(_catalogued(context, declared.model, declared.variant, model_place)):
        yield from missing
        return
    if declared.model is None and (in_child or declared.agent):
        context.require_runnable(agent)
    try:
        family = context.run_command(declared)
    except PackFault as fault:
        yield codes.NOT_SENT.error(str(fault).partition("\nThe ")[0], *place)
        return
    yield from judge_shell_parts(context, source)
    sent = [request for request in context.requests(family, agent) if (request.parent is not None) == in_child]
    if not sent:
        where = "a child" if in_child else "the root session"
        message = f"/{name} did not reach {agent!r} in {where}. In {context.release} it ran {', '.join(family.route)}"
        yield codes.WRONG_ROUTE.error(message, *place)
        return
    own = context.installed.roster.get(agent) if declared.agent and not declared.model else declared
    if own:
        yield from _on_the_wire(context, f"/{name}", sent[0], own.model, own.variant, place)
    if not contains(sent[0].text, max(_FILLED_IN.split(declared.template), key=len)):
        yield codes.NOT_SENT.error(f"{context.release} ran /{name} without its text", *place)
