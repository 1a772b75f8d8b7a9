"""Who may call whom, and what each role may do."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.traces import codes
from pytest_olympus.traces.model import Call, Delegation
from pytest_olympus.traces.rules.scene import Breach, Observations, Scene, did

_TARGET_HIDDEN = "the trace does not show which role a delegation was for"
_JUDGED_ELSEWHERE = ("delegate", "ask", "coordinate", "unknown")


def _delegations(scene: Scene) -> Iterator[tuple[Call, Delegation]]:
    return ((call, call.delegation) for call in scene.calls if call.delegation)


def _delegated(scene: Scene, call: Call, target: str) -> str:
    return f"{scene.name(call)} {did(call, 'delegate', 'delegated')} to {target}"


def edges(scene: Scene) -> Observations:
    yield from scene.unnamed_root()
    for call, delegation in _delegations(scene):
        allowed = scene.role(call.agent).delegates_to
        if allowed and delegation.agent is None:
            yield _TARGET_HIDDEN
        elif allowed and delegation.agent and delegation.agent not in allowed:
            yield Breach(codes.EDGE, f"{_delegated(scene, call, delegation.agent)}, which it may not call", call)


def route(scene: Scene) -> Observations:
    expected, actual = scene.rules.route or [], scene.family.route
    if scene.family.root.agent is None:
        yield from scene.unnamed_root()
        return
    same = next((index for index, pair in enumerate(zip(expected, actual, strict=False)) if pair[0] != pair[1]), None)
    same = min(len(expected), len(actual)) if same is None else same
    if same == len(actual) and (same == len(expected) or not scene.family.complete):
        return
    child = scene.family.members[same].id if same < len(actual) else None
    start = next((task.start for task in scene.tasks if child and task.child == child), -1 if same else 0)
    shown = ", ".join(actual[: same + 10]) + (", ..." if len(actual) > same + 10 else "")
    event = scene.events[start] if scene.events else None
    yield Breach(codes.ROUTE, f"the route is {shown}; expected {', '.join(expected)}", event)


def never(scene: Scene) -> Observations:
    banned = set(scene.rules.never or ())
    if scene.family.root.agent in banned:
        yield Breach(codes.NEVER, f"{scene.family.root.name} is the root, and must not run here", *scene.events[:1])
    for call, delegation in _delegations(scene):
        if delegation.agent is None:
            yield _TARGET_HIDDEN
        elif delegation.agent in banned:
            yield Breach(codes.NEVER, f"{_delegated(scene, call, delegation.agent)}, which must not run here", call)
    for task in scene.tasks:
        if task.call is None and task.agent in banned:
            yield Breach(codes.NEVER, f"{task.name} ran, and must not run here", scene.events[task.start])


def entry(scene: Scene) -> Observations:
    for call, delegation in _delegations(scene):
        if delegation.agent is None:
            yield _TARGET_HIDDEN
        elif scene.role(delegation.agent).entry:
            yield Breach(codes.ENTRY, f"{_delegated(scene, call, delegation.agent)}, which only a command enters", call)
    for member in scene.family.members:
        if scene.role(member.agent).entry and member.entry is None:
            yield f"the trace does not show how {member.name} was entered"


def purity(scene: Scene) -> Observations:
    yield from scene.unnamed_root()
    for call in scene.calls:
        role = scene.role(call.agent)
        if call.delegation and role.delegates_to == []:
            yield Breach(codes.LEAF, f"{_delegated(scene, call, call.delegation.agent or '?')}, but is a leaf", call)
        elif role.actions is not None and call.action not in (*role.actions, *_JUDGED_ELSEWHERE):
            if scene.family.runtime == "codex" and call.paths == () and "read" in role.actions:
                continue
            used = f"{scene.name(call)} {did(call, 'use', 'used')} {call.tool} ({call.action})"
            yield Breach(codes.ACTION, f"{used}; its actions are {', '.join(role.actions) or 'none'}", call)


def dispatch(scene: Scene) -> Observations:
    limit = scene.rules.dispatch.history if scene.rules.dispatch else 0
    for call, delegation in _delegations(scene):
        spawned = _delegated(scene, call, delegation.agent or "?")
        if None in (delegation.typed, delegation.history, delegation.overrides):
            yield "the trace does not show the arguments of a delegation"
        if delegation.typed is False:
            yield Breach(
                codes.UNTYPED, f"{scene.name(call)} {did(call, 'spawn', 'spawned')} a child with no role", call
            )
        if delegation.history == "all" or (delegation.history or 0) > limit:
            yield Breach(codes.HISTORY, f"{spawned} with {delegation.history} of its turns; the limit is {limit}", call)
        if delegation.overrides:
            yield Breach(codes.OVERRIDE, f"{spawned} and set its {' and '.join(delegation.overrides)}", call)
