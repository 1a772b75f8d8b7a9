"""Turns one exported OpenCode session into a member and its events."""

from __future__ import annotations

import re
import sys
from typing import Any, get_args

import msgspec

from pytest_olympus.opencode.traces.export import BOOKKEEPING, Info, Message, Metadata, Part, Problem, ToolState
from pytest_olympus.opencode.traces.gaps import find_gaps
from pytest_olympus.traces.model import (
    WRITING,
    Action,
    Answer,
    AnyEvent,
    Call,
    Decision,
    Delegation,
    End,
    Execution,
    Exit,
    Member,
    Outcome,
    Prompt,
    Result,
    state_after,
)
from pytest_olympus.traces.paths import in_project, patched

_ACTIONS: dict[str, Action] = {
    **dict.fromkeys(("read", "grep", "glob", "list", "lsp", "skill"), "read"),
    **dict.fromkeys(("patch", "write", "edit"), "edit"),
    **dict.fromkeys(("webfetch", "websearch"), "web"),
    "shell": "shell",
    "question": "ask",
    "subagent": "delegate",
}
_OUTCOMES: dict[str | None, Outcome] = {outcome: outcome for outcome in get_args(Outcome)}
_ENVELOPE = re.compile(r"\A<subagent [^\n]*>\n(.*)\n</subagent>\Z", re.DOTALL)
_CHILD_PREAMBLE = "You are a subagent spawned by another session.\n"
# OpenCode 2.2.5 gives these the same error type as a tool that broke half way, so only the words tell.
_NEVER_STARTED = re.compile(
    r"Subagent depth limit|Unknown agent|Unknown tool|No tool named|Invalid arguments"
    r"|Agent \S+ cannot run as|Session \S+ is not a child|Subagent session not found"
)
_CHILD_ENDED = re.compile(r"Subagent (failed|cancelled)")


class Step(msgspec.Struct, gc=False):
    """A reply with calls that could write, and the files that changed meanwhile. Outside Git those are not shown."""

    start: int
    end: int
    writers: tuple[Call, ...]
    files: tuple[str, ...] | None


class Session:
    """`unlinked` has each delegation that went wrong without naming its child, and the task that it gave."""

    def __init__(self, info: Info, messages: list[Message]) -> None:
        self.info = info
        self.events: list[AnyEvent] = []
        self.gaps: list[str] = []
        self.steps: list[Step] = []
        self.unlinked: list[tuple[Call, Delegation, str | None]] = []
        self._shells: dict[str, str] = {}
        replies = [message for message in messages if message.type == "assistant"]
        model = replies[-1].model if replies else info.model
        self.member = Member(
            info.id,
            replies[0].agent if replies else info.agent,
            "unconfirmed",
            info.parent,
            model.id if model else None,
            model.variant if model else None,
        )
        for message in messages:
            self._read(message)
        for problem in find_gaps(info, messages):
            self._gap(problem)
        self.member.state = state_after(self.events)
        if (info.time.busy or 0) > (self.events[-1].at if self.events else 0):
            self.member.state = "unconfirmed"
        if self.member.state == "unconfirmed" and info.outcome:
            self.member.state = "inconsistent"

    def _gap(self, problem: str) -> None:
        self.gaps.append(f"the export of {self.member.name} {problem}")

    def _read(self, message: Message) -> None:
        me, at = self.info.id, message.time.created
        if message.type == "user":
            self.events.append(Prompt(me, at, message.text.removeprefix(_CHILD_PREAMBLE) if self.info.parent else None))
        elif message.type == "assistant":
            self._step(message)
        elif message.type == "idle" and message.outcome in _OUTCOMES:
            self._end(End(me, at, _OUTCOMES[message.outcome]))
        elif message.type == "synthetic":
            about = message.metadata or Metadata()
            if about.child:
                self.events.append(Result(me, at, about.child, _unwrap(message.text), about.state != "completed"))
            elif about.shell in self._shells:
                self.events.append(Exit(me, at, self._shells[about.shell]))
        elif message.type not in BOOKKEEPING:
            self._gap(f"has a message that this version cannot read: {message.outcome or message.type!r}")

    def _end(self, end: End) -> None:
        if end.outcome == "interrupted" and self.events and isinstance(self.events[-1], End):
            self.events.pop()
        self.events.append(end)

    def _step(self, message: Message) -> None:
        me = self.info.id
        tools = [(part, part.state) for part in message.content if part.state]
        for part in message.content:
            if part.state is None and part.type not in ("text", "reasoning"):
                self._gap(f"has a part of a reply that this version cannot read: {part.type!r}")
        calls = [self._call(message, part, state) for part, state in tools]
        self.events += calls
        done = message.time.completed or max([message.time.created, *(call.ended or call.at for call in calls)])
        # The model sees a step's results together, when the step is over.
        for call, (_, state) in zip(calls, tools, strict=True):
            if call.delegation and (child := call.delegation.child):
                if state.status == "completed" and not (state.metadata and state.metadata.status == "running"):
                    self.events.append(Result(me, done, child, _unwrap("".join(out.text for out in state.content))))
                elif _CHILD_ENDED.match(call.error or ""):
                    self.events.append(Result(me, done, child, failed=True))
        if writers := tuple(call for call in calls if call.action in WRITING and call.execution != "none"):
            files = message.snapshot.files if message.snapshot else None
            self.steps.append(Step(message.time.created, done, writers, files))
        if message.finish in ("stop", "content-filter", "unknown") and not calls:
            self.events.append(Answer(me, done, "\n".join(p.text for p in message.content if p.type == "text")))
        # After a rejection without a message, or a dismissed question, OpenCode 2.2.5 records no `idle`.
        if message.error and message.error.type == "aborted":
            self._end(End(me, done, "interrupted"))

    def _call(self, message: Message, part: Part, state: ToolState) -> Call:
        given = state.input if isinstance(state.input, dict) else {}
        about = state.metadata or Metadata()
        action = _ACTIONS.get(part.name, "other")
        times = part.time or message.time
        decision, execution = _fate(state)
        # Every rule reads these, and one copy stays in the processor's cache however long the session is.
        tool, agent = sys.intern(part.name), message.agent and sys.intern(message.agent)
        call = Call(self.info.id, times.created, part.id, tool, action, execution, decision, agent)
        call.ended, call.error = times.completed, state.error.message if state.error else None
        if action == "edit":
            named = patched(_text(given, "patchText") or "") or filter(None, [_text(given, "path")])
            call.paths = in_project(named, self.info.location.directory) or None
        elif action == "shell":
            call.command = _text(given, "command")
            if about.shell and state.status == "completed" and about.status == "running":
                call.background = True
                self._shells[about.shell] = call.id
        elif action == "delegate":
            continued = _text(given, "sessionID")
            child = None if execution == "none" else about.session or continued
            overrides = tuple(name for name in ("model",) if given.get(name)) if "agent" in given else None
            call.delegation = Delegation(_text(given, "agent"), child, bool(continued), overrides=overrides)
            if child is None and execution == "failed":
                call.execution = "unknown"
                self.unlinked.append((call, call.delegation, _text(given, "prompt")))
        return call


def _fate(state: ToolState) -> tuple[Decision, Execution]:
    if state.status in ("running", "streaming"):
        return "unknown", "running"
    if state.status != "error":
        return "unknown", "completed" if state.status == "completed" else "unknown"
    error = state.error or Problem()
    if error.type == "permission.rejected":
        return "denied" if error.message.startswith("Permission denied") else "rejected", "none"
    if error.type == "aborted" and error.message.startswith("The user declined"):
        return "rejected", "none"
    return "unknown", "none" if _NEVER_STARTED.match(error.message) else "failed"


def _text(given: dict[str, Any], name: str) -> str | None:
    value = given.get(name)
    return value if isinstance(value, str) and value else None


def _unwrap(text: str) -> str:
    return match[1] if (match := _ENVELOPE.match(text)) else text
