"""Who may call whom, and what each role may do."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.adapters import adapters
from pytest_olympus.traces import codes
from pytest_olympus.traces.model import Call, Delegation, Event
from pytest_olympus.traces.rules.context import Breach, Observations, RuleContext, Unjudged, did

_TARGET_HIDDEN = "the trace does not show which role a delegation was for"
_JUDGED_ELSEWHERE = ("delegate", "ask", "coordinate", "unknown")


def _delegations(context: RuleContext) -> Iterator[tuple[Call, Delegation]]:
    return ((call, call.delegation) for call in context.calls if call.delegation)


def _delegated(context: RuleContext, call: Call, target: str) -> str:
    return f"{context.name(call)} {did(call, 'delegate', 'delegated')} to {target}"


def edges(context: RuleContext) -> Observations:
    yield from context.unnamed_root()
    for call, delegation in _delegations(context):
        allowed = context.role(call.agent).delegates_to
        if allowed and delegation.agent is None:
            yield Unjudged(_TARGET_HIDDEN)
        elif allowed and delegation.agent and delegation.agent not in allowed:
            yield Breach(codes.EDGE, f"{_delegated(context, call, delegation.agent)}, which it may not call", call)


def route(context: RuleContext) -> Observations:
    expected, actual = context.rules.route or [], context.family.route
    if context.family.root.agent is None:
        yield from context.unnamed_root()
        return
    same = 0
    while same < min(len(expected), len(actual)) and expected[same] == actual[same]:
        same += 1
    may_go_on = same == len(actual) and not context.family.complete
    if actual == expected or may_go_on:
        return
    shown = ", ".join(actual[: same + 10])
    if len(actual) > same + 10:
        shown += ", ..."
    yield Breach(codes.ROUTE, f"the route is {shown}; expected {', '.join(expected)}", _start_of(context, same))


def _start_of(context: RuleContext, index: int) -> Event | None:
    """The event that starts the member at this place in the route, or the last event if none does."""
    if not context.events:
        return None
    if index == 0:
        return context.events[0]
    members = context.family.members
    for task in context.tasks:
        if index < len(members) and task.child == members[index].id:
            return context.events[task.start]
    return context.events[-1]


def never(context: RuleContext) -> Observations:
    banned = set(context.rules.never or ())
    if context.family.root.agent in banned:
        yield Breach(codes.NEVER, f"{context.family.root.name} is the root, and must not run here", *context.events[:1])
    for call, delegation in _delegations(context):
        if delegation.agent is None:
            yield Unjudged(_TARGET_HIDDEN)
        elif delegation.agent in banned:
            yield Breach(codes.NEVER, f"{_delegated(context, call, delegation.agent)}, which must not run here", call)
    for task in context.tasks:
        if task.call is None and task.agent in banned:
            yield Breach(codes.NEVER, f"{task.name} ran, and must not run here", context.events[task.start])


def entry(context: RuleContext) -> Observations:
    for call, delegation in _delegations(context):
        if delegation.agent is None:
            yield Unjudged(_TARGET_HIDDEN)
        elif context.role(delegation.agent).entry:
            yield Breach(
                codes.ENTRY, f"{_delegated(context, call, delegation.agent)}, which only a command enters", call
            )
    for member in context.family.members:
        if context.role(member.agent).entry and member.entry is None:
            yield Unjudged(f"the trace does not show how {member.name} was entered")


def purity(context: RuleContext) -> Observations:
    yield from context.unnamed_root()
    for call in context.calls:
        role = context.role(call.agent)
        if call.delegation and role.delegates_to == []:
            yield Breach(codes.LEAF, f"{_delegated(context, call, call.delegation.agent or '?')}, but is a leaf", call)
        elif role.actions is not None and call.action not in (*role.actions, *_JUDGED_ELSEWHERE):
            if _reads_through_shell(context.family.runtime) and call.paths == () and "read" in role.actions:
                continue
            used = f"{context.name(call)} {did(call, 'use', 'used')} {call.tool} ({call.action})"
            yield Breach(codes.ACTION, f"{used}; its actions are {', '.join(role.actions) or 'none'}", call)


def dispatch(context: RuleContext) -> Observations:
    limit = context.rules.dispatch.history if context.rules.dispatch else 0
    for call, delegation in _delegations(context):
        spawned = _delegated(context, call, delegation.agent or "?")
        if None in (delegation.typed, delegation.history, delegation.overrides):
            yield Unjudged("the trace does not show the arguments of a delegation")
        if delegation.typed is False:
            yield Breach(
                codes.UNTYPED, f"{context.name(call)} {did(call, 'spawn', 'spawned')} a child with no role", call
            )
        if delegation.history == "all" or (delegation.history or 0) > limit:
            yield Breach(codes.HISTORY, f"{spawned} with {delegation.history} of its turns; the limit is {limit}", call)
        if delegation.overrides:
            yield Breach(codes.OVERRIDE, f"{spawned} and set its {' and '.join(delegation.overrides)}", call)


def _reads_through_shell(runtime: str) -> bool:
    return any(adapter.name == runtime and adapter.reads_through_shell for adapter in adapters())
