"""The short form of a trace, for cases written by hand: a list of who did what."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Literal

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.pack.config.rules import Count
from pytest_olympus.pack.config.section import Section, Text
from pytest_olympus.traces.lineage import link
from pytest_olympus.traces.model import (
    Action,
    Answer,
    AnyEvent,
    Call,
    Decision,
    Delegation,
    End,
    Execution,
    Exit,
    Family,
    Member,
    Outcome,
    Prompt,
    Result,
    Settings,
    Usage,
)
from pytest_olympus.traces.paths import in_project

_TOOLS: dict[str, Action] = {
    "read": "read",
    "edit": "edit",
    "run": "shell",
    "fetch": "web",
    "ask": "ask",
    "call": "other",
}
_WITH_ANY_CALL = ("decision", "execution")
_WITH_ANY_VERB = ("model", "effort", "tier", "tokens", "seconds")
_MODIFIERS = {
    **dict.fromkeys(_TOOLS, _WITH_ANY_CALL),
    "run": (*_WITH_ANY_CALL, "background", "writes"),
    "call": (*_WITH_ANY_CALL, "writes"),
    "delegate": (*_WITH_ANY_CALL, "name", "task", "history", "overrides"),
    "follow_up": (*_WITH_ANY_CALL, "task"),
    "command": ("name", "task"),
    "collect": ("text",),
    **dict.fromkeys(("prompt", "say", "end", "exit"), ()),
}


class Step(Section, omit_defaults=True):
    """`by`, one verb, and that verb's modifiers. A child goes by its role, or by the `name` that it was given."""

    by: Text
    prompt: Text | None = None
    delegate: Text | None = None
    follow_up: Text | None = None
    command: Text | None = None
    read: Text | None = None
    edit: Text | None = None
    run: Text | None = None
    fetch: Text | None = None
    ask: Text | None = None
    call: Text | None = None
    say: Text | None = None
    end: Outcome | None = None
    collect: Text | None = None
    exit: Text | None = None

    name: Text | None = None
    task: str | None = None
    text: str | None = None
    decision: Decision | None = None
    execution: Execution | None = None
    background: bool | None = None
    writes: list[Text] | None = None
    history: int | Literal["all"] | None = None
    overrides: list[Text] | None = None

    model: Text | None = None
    effort: Text | None = None
    tier: Text | None = None
    tokens: Count | None = None
    seconds: Annotated[float, msgspec.Meta(ge=0)] | None = None


def author(steps: list[Step], file: object = None, line_of: Callable[[int], int | None] = lambda _: None) -> Family:
    """The first step's `by` is the root. `line_of` gives the line of a step, for errors."""
    builder = _FamilyBuilder(steps[0].by)
    for index, step in enumerate(steps):
        try:
            builder.add(step, index + 1)
        except InputError as error:
            raise InputError(error.problem, file, line_of(index)) from None
    return link(Family("authored", list(builder.members.values()), builder.events, usage=builder.usage))


def _verb(step: Step) -> tuple[str, str]:
    """The step's one verb and its value. Each other key must be a modifier of that verb."""
    given = {}
    for key, value in msgspec.structs.asdict(step).items():
        if key != "by" and value is not None:
            given[key] = value
    verbs = [key for key in given if key in _MODIFIERS]
    if len(verbs) != 1:
        raise InputError(f"an event needs exactly one of {', '.join(_MODIFIERS)}")
    verb = verbs[0]
    for key in given:
        if key != verb and key not in (*_MODIFIERS[verb], *_WITH_ANY_VERB):
            raise InputError(f"{key!r} does not go with {verb!r}")
    return verb, given[verb]


def _run_on(member: Member, step: Step) -> None:
    """What the step does not name stays as it was."""
    before = member.settings[-1] if member.settings else Settings()
    provider, model = before.provider, step.model or before.model
    if step.model and "/" in step.model:
        provider, _, model = step.model.partition("/")
    member.model, member.effort = model, step.effort or before.effort
    member.settings.append(Settings(None, model, member.effort, step.tier or before.tier, provider))


class _FamilyBuilder:
    def __init__(self, root: str) -> None:
        self.members = {root: Member(root, root, "unconfirmed")}
        self.events: list[AnyEvent] = []
        self.usage: list[Usage] = []
        self._last: dict[str, tuple[str | None, bool]] = {}
        self._running: dict[tuple[str, str], str] = {}

    def add(self, step: Step, at: int) -> None:
        verb, value = _verb(step)
        me = self._member(step.by).id
        if verb in _TOOLS:
            self._use(self._call(step, at, value if verb == "call" else verb, _TOOLS[verb]), step)
        elif verb in ("delegate", "follow_up"):
            self._delegate(self._call(step, at, verb, "delegate"), step, value)
        elif verb == "command":
            self._emit(Prompt(self._child(step, value, "command").id, at, step.task or ""))
        elif verb == "prompt":
            self._emit(Prompt(me, at, value))
        elif verb == "collect":
            self._collect(step, at, value)
        elif verb == "exit":
            self._exit(me, at, value)
        else:
            self._finish(me, at, step)
        if step.tokens or step.seconds:
            self.usage.append(Usage(me, at, step.tokens or 0, step.seconds or 0))
        if step.model or step.effort or step.tier:
            gives_task = verb in ("delegate", "follow_up", "command")
            _run_on(self._member(step.name or value if gives_task else me), step)

    def _collect(self, step: Step, at: int, child: str) -> None:
        if self._member(child).parent != step.by or child not in self._last:
            raise InputError(f"{child!r} is not a child of {step.by!r} that has ended")
        text, failed = self._last[child]
        if step.text is not None:
            text = step.text
        self._emit(Result(step.by, at, child, text, failed))

    def _exit(self, me: str, at: int, command: str) -> None:
        if (me, command) not in self._running:
            raise InputError(f"{me!r} has no background command {command!r}")
        self.events.append(Exit(me, at, self._running.pop((me, command))))

    def _member(self, name: str) -> Member:
        if name not in self.members:
            raise InputError(f"{name!r} has not been started.{did_you_mean(name, self.members)}")
        return self.members[name]

    def _child(self, step: Step, role: str, entry: Literal["delegation", "command"]) -> Member:
        name = step.name or role
        if name in self.members:
            raise InputError(f"{name!r} is already in the family; give this one a `name`, or use `follow_up`")
        self.members[name] = Member(name, role, "unconfirmed", step.by, entry=entry)
        return self.members[name]

    def _emit(self, event: AnyEvent) -> None:
        self.events.append(event)
        self.members[event.member].state = "inconsistent" if event.member in self._last else "unconfirmed"

    def _call(self, step: Step, at: int, tool: str, action: Action) -> Call:
        decision = step.decision or "allowed"
        execution = step.execution or ("none" if decision in ("denied", "rejected", "pending") else "completed")
        ended = None if execution == "running" else at
        call = Call(step.by, at, str(at), tool, action, execution, decision, self.members[step.by].agent, ended)
        self._emit(call)
        return call

    def _use(self, call: Call, step: Step) -> None:
        if step.edit:
            call.paths = in_project([step.edit])
        elif step.call:
            call.paths = in_project(step.writes or ())
        elif step.run:
            call.command, call.paths, call.background = step.run, in_project(step.writes or ()), bool(step.background)
            if call.background:
                self._running[call.member, step.run] = call.id

    def _delegate(self, call: Call, step: Step, target: str) -> None:
        child = self._member(target) if step.follow_up else None
        role = child.agent if child else target
        call.delegation = Delegation(role, None, bool(child), role != "default", step.history or 0)
        call.delegation.overrides = tuple(step.overrides or ())
        if call.execution not in ("none", "unknown"):
            call.delegation.child = (child or self._child(step, target, "delegation")).id
            self._emit(Prompt(call.delegation.child, call.at, step.task or ""))

    def _finish(self, me: str, at: int, step: Step) -> None:
        outcome = step.end or "succeeded"
        if step.say:
            self.events.append(Answer(me, at, step.say))
        self.events.append(End(me, at, outcome))
        self.members[me].state = outcome
        self._last[me] = step.say or ("" if outcome == "succeeded" else None), outcome != "succeeded"
