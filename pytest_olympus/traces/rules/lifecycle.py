"""When a result counts, and what has to wait for it."""

from __future__ import annotations

from collections import defaultdict

from pytest_olympus.traces import codes
from pytest_olympus.traces.model import WRITING, Answer, Call, End, Event, Exit, Prompt, Result
from pytest_olympus.traces.rules.context import Breach, Observations, RuleContext, Unjudged, did
from pytest_olympus.traces.tasks import Task

_ANSWER_HIDDEN = "the trace does not show whether an answer was final or only reported progress"


def completion(context: RuleContext) -> Observations:
    """The root answers for the whole family, and any other member for its own work."""
    root = context.family.root.id
    work: dict[str, dict[object, tuple[str, Event]]] = defaultdict(dict)
    lost: list[int] = []
    disclosed: list[int] = []
    for call in context.calls:
        if call.execution == "running" and call.action in WRITING and not call.background:
            yield Unjudged(f"the trace does not show the end of a call of {call.tool} by {context.name(call)}")
    for event, started, settled in context.walk():
        if started:
            for owner in (root, started.parent):
                work[owner][started.start] = f"the result of {started.name} was not yet collected", event
            lost += [started.start] if started.lost else []
        for task in settled:
            for owner in (root, task.parent):
                work[owner].pop(task.start, None)
        if isinstance(event, Call) and event.background:
            for owner in (root, event.member):
                work[owner][event.member, event.id] = f"a command of {context.name(event)} was still running", event
        elif isinstance(event, Exit):
            for owner in (root, event.member):
                work[owner].pop((event.member, event.call), None)
        elif isinstance(event, Prompt) and event.member == root:
            # The user was told that these were unconfirmed, and has moved on.
            while disclosed:
                work[root].pop(disclosed.pop(), None)
        elif isinstance(event, Answer) and work[event.member]:
            final = context.is_final(event)
            if final is None:
                yield Unjudged(_ANSWER_HIDDEN)
            elif final:
                for what, cause in work.pop(event.member).values():
                    yield Breach(
                        codes.EARLY_ANSWER, f"{context.name(event)} gave a final answer while {what}", cause, event
                    )
            elif event.member == root:
                disclosed += lost
                lost.clear()


def correlation(context: RuleContext) -> Observations:
    lost: dict[tuple[str, str | None], dict[int, Task]] = defaultdict(dict)
    consumed: dict[str, Result] = {}
    for event, started, settled in context.walk():
        for task in settled:
            lost[task.parent, task.agent].pop(task.start, None)
        if started and started.call:
            earlier = lost[started.parent, started.agent]
            original = next(iter(earlier.values()), None)
            knew = original and original.call and (original.call.ended or original.call.at) <= event.at
            if original and knew and original.child != started.child:
                del earlier[original.start]
                problem = f"gave {started.name} a new session although the one whose call went wrong was not reconciled"
                yield Breach(codes.REPLACED, f"{context.name(event)} {problem}", original.call, event)
            if started.lost:
                earlier[started.start] = started
            if started.child:
                consumed.pop(started.child, None)
        if isinstance(event, Result):
            if first := consumed.get(event.child):
                child = context.members[event.child].name
                yield Breach(codes.CONSUMED_TWICE, f"one result of {child} reached its parent twice", first, event)
            consumed[event.child] = event
        elif not isinstance(event, End):
            consumed.pop(event.member, None)


def questions(context: RuleContext) -> Observations:
    outstanding: dict[int, Task] = {}
    asking: Call | None = None
    for event, started, settled in context.walk():
        for task in settled:
            del outstanding[task.start]
        if started:
            outstanding[started.start] = started
            if asking and started.call and (asking.ended is None or event.at < asking.ended):
                yield Breach(
                    codes.BARRIER, f"{started.name} was started while a question was unanswered", asking, event
                )
        if isinstance(event, End) and event.member == context.family.root.id:
            asking = None
        if not isinstance(event, Call) or event.action != "ask":
            continue
        asked = f"{context.name(event)} {did(event, 'ask', 'asked')} the user"
        if event.member != context.family.root.id:
            yield Breach(codes.CHILD_ASKED, f"{asked}, and only the root may", event)
            continue
        asking = None if event.execution == "none" else event
        if first := next(iter(outstanding.values()), None):
            yield Breach(
                codes.BARRIER, f"{asked} while {first.name} was outstanding", context.events[first.start], event
            )


def restart(context: RuleContext) -> Observations:
    resumed = {task.child: task for task in context.tasks if task.child and not task.result}
    doubtful: dict[str, dict[str | None, Task]] = defaultdict(dict)
    for event, started, _ in context.walk():
        own = doubtful[event.member]
        final = bool(own) and isinstance(event, Answer) and context.is_final(event)
        if final is None:
            yield Unjudged(_ANSWER_HIDDEN)
        elif final:
            for task in doubtful.pop(event.member).values():
                yield _trusted(context, task, event, "gave a final answer")
        elif started and (stale := own.get(started.agent)) and stale.child != started.child:
            yield _trusted(context, own.pop(started.agent), event, "replaced it")
        child = context.members.get(started.child or "") if started else None
        if started and child and child.state == "inconsistent" and resumed.get(child.id) is started:
            doubtful[started.parent][started.agent] = started


def _trusted(context: RuleContext, task: Task, event: Event, deed: str) -> Breach:
    problem = f"{task.name} was active after its recorded outcome, yet {context.name(event)} {deed}"
    return Breach(codes.STALE_OUTCOME, problem, context.events[task.start], event)
