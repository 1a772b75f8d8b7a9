"""When a result counts, and what has to wait for it.

The runtime delivers a result, not the model, so no script can have one delivered twice. No runtime was seen to do so,
and that rule is tested on authored and altered traces only. A result that a protocol repeats at each wait counts once.
"""

from __future__ import annotations

from collections import defaultdict

from pytest_olympus.traces import codes
from pytest_olympus.traces.model import WRITING, Answer, Call, End, Event, Exit, Prompt, Result
from pytest_olympus.traces.rules.context import Breach, Observations, RuleContext, Unjudged, did
from pytest_olympus.traces.tasks import Task

_ANSWER_HIDDEN = "the trace does not show whether an answer was final or only reported progress"


class _OpenWork:
    """The tasks and background commands that each member answers for: the root for all, any other for its own."""

    def __init__(self, context: RuleContext) -> None:
        self._context, self._root = context, context.family.root.id
        self.of: dict[str, dict[object, tuple[str, Event]]] = defaultdict(dict)
        """For each member, what is open in words, and the event that began it."""
        self._lost: list[int] = []
        self._disclosed: list[int] = []

    def follow(self, event: Event, started: Task | None, settled: list[Task]) -> None:
        if started:
            self._open(started.parent, started.start, f"the result of {started.name} was not yet collected", event)
            if started.lost:
                self._lost.append(started.start)
        for task in settled:
            self._close(task.parent, task.start)
        if isinstance(event, Call) and event.background:
            what = f"a command of {self._context.name(event)} was still running"
            self._open(event.member, (event.member, event.id), what, event)
        elif isinstance(event, Exit):
            self._close(event.member, (event.member, event.call))
        elif isinstance(event, Prompt) and event.member == self._root:
            # The user was told that these were unconfirmed, and has moved on.
            while self._disclosed:
                self._close(self._root, self._disclosed.pop())

    def disclose_lost_tasks(self) -> None:
        self._disclosed += self._lost
        self._lost.clear()

    def _open(self, owner: str, key: object, what: str, cause: Event) -> None:
        for member in (self._root, owner):
            self.of[member][key] = what, cause

    def _close(self, owner: str, key: object) -> None:
        for member in (self._root, owner):
            self.of[member].pop(key, None)


def completion(context: RuleContext) -> Observations:
    """No member gives a final answer while work that it answers for is open."""
    for call in context.calls:
        if call.execution == "running" and call.action in WRITING and not call.background:
            yield Unjudged(f"the trace does not show the end of a call of {call.tool} by {context.name(call)}")
    work = _OpenWork(context)
    for event, started, settled in context.walk():
        work.follow(event, started, settled)
        if not isinstance(event, Answer) or event.waiting or not work.of[event.member]:
            continue
        final = context.is_final(event)
        if final is None:
            yield Unjudged(_ANSWER_HIDDEN)
        elif final:
            for what, cause in work.of.pop(event.member).values():
                message = f"{context.name(event)} gave a final answer while {what}"
                yield Breach(codes.EARLY_ANSWER, message, cause, event)
        elif event.member == context.family.root.id:
            work.disclose_lost_tasks()


def correlation(context: RuleContext) -> Observations:
    lost: dict[tuple[str, str | None], dict[int, Task]] = defaultdict(dict)
    consumed: dict[str, Result] = {}
    for event, started, settled in context.walk():
        for task in settled:
            lost[task.parent, task.agent].pop(task.start, None)
        if started and started.call:
            earlier = lost[started.parent, started.agent]
            original = next(iter(earlier.values()), None)
            had_returned = original and original.call and (original.call.ended or original.call.at) <= event.at
            if original and had_returned and original.child != started.child:
                del earlier[original.start]
                problem = f"gave {started.name} a new session after a call failed, while the first might still run"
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
