"""How many children run, in what order, and how often. Budgets start afresh with each prompt of the user."""

from __future__ import annotations

from collections import Counter, defaultdict

from pytest_olympus.traces import codes
from pytest_olympus.traces.model import Call, Event, Prompt
from pytest_olympus.traces.rules.authority import may_write, paths_hidden
from pytest_olympus.traces.rules.context import Breach, Observations, RuleContext, Unjudged
from pytest_olympus.traces.rules.spending import spending
from pytest_olympus.traces.tasks import Task


def _is_request(context: RuleContext, event: Event) -> bool:
    return isinstance(event, Prompt) and event.member == context.family.root.id


def _user_answered(event: Event) -> bool:
    return isinstance(event, Call) and event.action == "ask" and event.execution == "completed"


def consultations(context: RuleContext) -> Observations:
    counts: Counter[str | None] = Counter()
    last_task: dict[str | None, Task] = {}
    last_result: dict[str | None, int] = {}
    answered = False
    for event, task, settled in context.walk():
        if _is_request(context, event):
            counts, last_task, answered = Counter(), {}, False
        if _user_answered(event):
            answered = True
        for done in settled:
            if done.succeeded:
                last_result[done.agent] = done.settled
        if task is None or task.call is None:
            continue
        budget = context.role(task.agent).consultations
        if budget is None:
            continue
        counts[task.agent] += 1
        if counts[task.agent] > budget:
            yield _over_budget(task, counts[task.agent], budget, answered)
        if task.agent in last_task:
            yield from _follow_up(last_task[task.agent], task, last_result)
        last_task[task.agent] = task


def _over_budget(task: Task, count: int, budget: int, user_answered: bool) -> Breach | Unjudged:
    if user_answered:
        return Unjudged(
            f"the trace does not show whether the user's answer allowed another consultation of {task.name}"
        )
    return Breach(codes.CONSULTED, f"consultation {count} of {task.name}; the budget is {budget}", task.call)


def _follow_up(previous: Task, task: Task, last_result: dict[str | None, int]) -> Observations:
    """`last_result` holds the position at which each role last gave a result."""
    # Asking again after a failure is a retry, not a follow-up.
    if previous.settled < task.start and not previous.succeeded:
        return
    calls = previous.call, task.call
    if task.child != previous.child:
        yield Breach(codes.NEW_SESSION, f"{task.name} was consulted again in a new session", *calls)
    if not any(position > previous.start for agent, position in last_result.items() if agent != task.agent):
        yield Breach(codes.NO_EVIDENCE, f"{task.name} was consulted again with no new result", *calls)


def concurrency(context: RuleContext) -> Observations:
    limit = context.rules.max_open or 0
    open_tasks: Counter[object] = Counter()
    for event, task, settled in context.walk():
        for key in (done.child or done.start for done in settled if done.call):
            open_tasks[key] -= 1
            if not open_tasks[key]:
                del open_tasks[key]
        if task and task.call:
            open_tasks[task.child or task.start] += 1
            if len(open_tasks) > limit:
                problem = f"with {task.name}, {len(open_tasks)} children were open at once; the limit is {limit}"
                yield Breach(codes.TOO_MANY_OPEN, problem, event)


def writers(context: RuleContext) -> Observations:
    """Tasks come in start order, so for each path it is enough to remember the writer that stays open longest."""
    holders: dict[str, tuple[Task, Call]] = {}
    longest: Task | None = None
    longest_doubts: list[Unjudged] = []
    for task in context.tasks:
        writes = _writes(context, task)
        if not writes:
            continue
        doubts = [paths_hidden(context, call) for call in writes if call.paths is None][:1]
        if longest and _parallel(longest, task):
            yield from longest_doubts
            yield from doubts
        if longest and longest.settled <= task.start:
            holders.clear()
        if longest is None or task.settled > longest.settled:
            longest, longest_doubts = task, doubts
        yield from _take_paths(holders, task, writes)


def _writes(context: RuleContext, task: Task) -> list[Call]:
    """The task's calls that may have written."""
    writes = [call for call in task.calls if may_write(call) and call.execution != "none"]
    actions = context.role(task.agent).actions
    if actions is None or "edit" in actions:
        return writes
    # If a role may not edit, we assume that its commands write nothing, until one of its calls is seen to write.
    if any(call.action == "edit" or call.paths for call in writes):
        return writes
    return []


def _take_paths(holders: dict[str, tuple[Task, Call]], task: Task, writes: list[Call]) -> Observations:
    """Enter the task's paths in `holders`, and report each that a parallel task holds."""
    written = {}
    for call in writes:
        for path in call.paths or ():
            written[path] = call
    for path, call in written.items():
        other, first = holders.setdefault(path, (task, call))
        if _parallel(other, task):
            problem = f"{other.name} and {task.name} ran in parallel and both wrote {path}"
            yield Breach(codes.WRITERS, problem, first, call)
        if task.settled > other.settled:
            holders[path] = task, call


def _parallel(earlier: Task, later: Task) -> bool:
    return later.start < earlier.settled and earlier.child not in (later.child, later.parent)


def dependencies(context: RuleContext) -> Observations:
    outstanding: dict[str | None, dict[int, Task]] = defaultdict(dict)
    collected: set[str | None] = set()
    for event, task, settled in context.walk():
        for done in settled:
            del outstanding[done.agent][done.start]
        collected.update(done.agent for done in settled if done.succeeded)
        if task is None:
            continue
        for needed in context.role(task.agent).after or ():
            pending = next((context.events[start] for start in outstanding[needed]), None)
            if pending or needed not in collected:
                yield Breach(
                    codes.DEPENDENCY, f"{task.name} started before the result of {needed} was in", pending, event
                )
        outstanding[task.agent][task.start] = task


def budget(context: RuleContext) -> Observations:
    """A retry is a task for a role that has already finished one. Consultations have their own budget."""
    spent: Counter[str] = Counter()
    roles: set[str | None] = set()
    finished: set[str | None] = set()
    for event, task, settled in context.walk():
        if _is_request(context, event):
            spent, roles, finished = Counter(), set(), set()
        finished.update(done.agent for done in settled if done.agent in roles)
        costs = {"questions": isinstance(event, Call) and event.action == "ask"}
        if task and task.call and task.call.delegation:
            costs["children"] = not task.call.delegation.follow_up
            costs["roles"] = task.agent not in roles
            costs["retries"] = task.agent in finished and context.role(task.agent).consultations is None
            roles.add(task.agent)
        for kind, applies in costs.items():
            if not applies:
                continue
            spent[kind] += 1
            limit = getattr(context.rules.budget, kind)
            if limit is not None and spent[kind] == limit + 1:
                yield Breach(codes.BUDGET, f"the request went over its budget for {kind}, which is {limit}", event)
    yield from spending(context)
