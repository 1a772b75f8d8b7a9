"""How many children run, in what order, and how often. Budgets start afresh with each prompt of the user."""

from __future__ import annotations

from collections import Counter, defaultdict

from pytest_olympus.traces import codes
from pytest_olympus.traces.model import Call, Event, Prompt
from pytest_olympus.traces.rules.authority import may_write, paths_hidden
from pytest_olympus.traces.rules.scene import Breach, Observations, Scene
from pytest_olympus.traces.tasks import Task


def _is_request(scene: Scene, event: Event) -> bool:
    return isinstance(event, Prompt) and event.member == scene.family.root.id


def consultations(scene: Scene) -> Observations:
    counts: Counter[str | None] = Counter()
    last: dict[str | None, Task] = {}
    evidence: dict[str | None, int] = {}
    answered = False
    for event, task, settled in scene.walk():
        if _is_request(scene, event):
            counts, last, answered = Counter(), {}, False
        answered = answered or (isinstance(event, Call) and event.action == "ask" and event.execution == "completed")
        evidence.update((done.agent, done.settled) for done in settled if done.succeeded)
        if task is None or task.call is None or (budget := scene.role(task.agent).consultations) is None:
            continue
        counts[task.agent] += 1
        if counts[task.agent] > budget and answered:
            yield f"the trace does not show whether the user's answer allowed another consultation of {task.name}"
        elif counts[task.agent] > budget:
            yield Breach(
                codes.CONSULTED, f"consultation {counts[task.agent]} of {task.name}; the budget is {budget}", event
            )
        previous, last[task.agent] = last.get(task.agent), task
        # Asking again after a failure is a retry, not a follow-up.
        if previous is None or (previous.settled < task.start and not previous.succeeded):
            continue
        if task.child != previous.child:
            yield Breach(codes.NEW_SESSION, f"{task.name} was consulted again in a new session", previous.call, event)
        if not any(at > previous.start for agent, at in evidence.items() if agent != task.agent):
            yield Breach(codes.NO_EVIDENCE, f"{task.name} was consulted again with no new result", previous.call, event)


def concurrency(scene: Scene) -> Observations:
    limit = scene.rules.max_open or 0
    open_tasks: Counter[object] = Counter()
    for event, task, settled in scene.walk():
        for key in (done.child or done.start for done in settled if done.call):
            open_tasks[key] -= 1
            if not open_tasks[key]:
                del open_tasks[key]
        if task and task.call:
            open_tasks[task.child or task.start] += 1
            if len(open_tasks) > limit:
                problem = f"{task.name} made {len(open_tasks)} children open at once; the limit is {limit}"
                yield Breach(codes.TOO_MANY_OPEN, problem, event)


def writers(scene: Scene) -> Observations:
    """Tasks come in start order, so for each path it is enough to remember the writer that stays open longest."""
    holders: dict[str, tuple[Task, Call]] = {}
    longest: tuple[Task, str | None] | None = None
    for task in scene.tasks:
        writes = [call for call in task.calls if may_write(call) and call.execution != "none"]
        actions = scene.role(task.agent).actions
        # The commands of a role that may not edit are taken at its word, unless they are seen to write.
        is_writer = actions is None or "edit" in actions
        if not any(is_writer or call.action == "edit" or call.paths for call in writes):
            continue
        hidden = next((paths_hidden(scene, call) for call in writes if call.paths is None), None)
        if longest and _parallel(longest[0], task):
            yield from filter(None, (longest[1], hidden))
        if longest and longest[0].settled <= task.start:
            holders.clear()
        if longest is None or task.settled > longest[0].settled:
            longest = task, hidden
        written = {path: call for call in writes for path in call.paths or ()}
        for path, call in written.items():
            other, first = holders.setdefault(path, (task, call))
            if _parallel(other, task):
                yield Breach(
                    codes.WRITERS, f"{other.name} and {task.name} ran in parallel and both wrote {path}", first, call
                )
            if task.settled > other.settled:
                holders[path] = task, call


def _parallel(earlier: Task, later: Task) -> bool:
    return later.start < earlier.settled and earlier.child not in (later.child, later.parent)


def dependencies(scene: Scene) -> Observations:
    outstanding: dict[str | None, dict[int, Task]] = defaultdict(dict)
    collected: set[str | None] = set()
    for event, task, settled in scene.walk():
        for done in settled:
            del outstanding[done.agent][done.start]
        collected.update(done.agent for done in settled if done.succeeded)
        if task is None:
            continue
        for needed in scene.role(task.agent).after or ():
            pending = next((scene.events[start] for start in outstanding[needed]), None)
            if pending or needed not in collected:
                yield Breach(
                    codes.DEPENDENCY, f"{task.name} started before the result of {needed} was in", pending, event
                )
        outstanding[task.agent][task.start] = task


def budget(scene: Scene) -> Observations:
    """A retry is a task for a role that has already finished one. Consultations have their own budget."""
    spent: Counter[str] = Counter()
    roles: set[str | None] = set()
    finished: set[str | None] = set()
    for event, task, settled in scene.walk():
        if _is_request(scene, event):
            spent, roles, finished = Counter(), set(), set()
        finished.update(done.agent for done in settled if done.agent in roles)
        costs = {"questions": isinstance(event, Call) and event.action == "ask"}
        if task and task.call and task.call.delegation:
            costs["children"] = not task.call.delegation.follow_up
            costs["roles"] = task.agent not in roles
            costs["retries"] = task.agent in finished and scene.role(task.agent).consultations is None
            roles.add(task.agent)
        for kind in (kind for kind, cost in costs.items() if cost):
            spent[kind] += 1
            limit = getattr(scene.rules.budget, kind)
            if limit is not None and spent[kind] == limit + 1:
                yield Breach(codes.BUDGET, f"the request went over its budget for {kind}, which is {limit}", event)
