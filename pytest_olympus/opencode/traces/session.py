"""Turns one exported OpenCode session into a member and its events."""

from __future__ import annotations

import re
import sys
from typing import Any, get_args

import msgspec

from pytest_olympus.opencode.traces.export import BOOKKEEPING, Info, Message, Metadata, Part, Problem, ToolState
from pytest_olympus.opencode.traces.gaps import find_gaps
from pytest_olympus.opencode.traces.usage import settings_of, usage_of
from pytest_olympus.traces.crashes import is_crash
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

UNREADABLE = "that this version cannot read"
"""The words of each gap that is due to us, and not to the export."""

_ACTIONS: dict[str, Action] = {
    **dict.fromkeys(("read", "grep", "glob", "list", "lsp", "skill"), "read"),
    **dict.fromkeys(("patch", "write", "edit"), "edit"),
    **dict.fromkeys(("webfetch", "websearch"), "web"),
    "shell": "shell",
    "question": "ask",
    "subagent": "delegate",
}
_OUTCOMES: dict[str | None, Outcome] = {outcome: outcome for outcome in get_args(Outcome)}
_ENVELOPE = re.compile(r"\A<([\w-]+) [^\n]*>\n(.*)\n</\1>\Z", re.DOTALL)
_CALLED_IN_SCRIPT = re.compile(r"""\btools(?:\.|\[["'])(\w+)(?:["']\])?\s*\(""")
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
    """`unlinked` has each delegation that went wrong without naming its child, and the task that it gave.

    `sent_to_background` has the ids of the calls whose work went on in the background though they did not ask for it.
    """

    def __init__(self, info: Info, messages: list[Message]) -> None:
        self.info = info
        self.events: list[AnyEvent] = []
        self.gaps: list[str] = []
        self.steps: list[Step] = []
        self.unlinked: list[tuple[Call, Delegation, str | None]] = []
        self.sent_to_background: set[str] = set()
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
            settings=settings_of(messages),
        )
        self.usage = list(usage_of(info, messages))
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

    def _unreadable(self, what: str, kind: str) -> None:
        self._gap(f"has {what} {UNREADABLE}: {kind!r}")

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
                self.events.append(Result(me, at, about.child, unwrap(message.text), about.state != "completed"))
            elif about.shell in self._shells:
                self.events.append(Exit(me, at, self._shells[about.shell]))
        elif message.type not in BOOKKEEPING:
            self._unreadable("a message", message.outcome or message.type)

    def _end(self, end: End) -> None:
        if end.outcome == "interrupted" and self.events and isinstance(self.events[-1], End):
            self.events.pop()
        self.events.append(end)

    def _step(self, message: Message) -> None:
        calls: list[tuple[Call, ToolState]] = []
        for part in message.content:
            if part.state:
                calls.append((self._call(message, part, part.state), part.state))
            elif part.type not in ("text", "reasoning"):
                self._unreadable("a part of a reply", part.type)
        self.events += [call for call, _ in calls]
        done = message.time.completed or max([message.time.created, *(call.ended or call.at for call, _ in calls)])
        # The model sees a step's results together, when the step is over.
        for call, state in calls:
            self._collect(call, state, done)
        self._note_writers(message, [call for call, _ in calls], done)
        if message.finish in ("stop", "content-filter", "unknown") and not calls:
            text = "\n".join(part.text for part in message.content if part.type == "text")
            self.events.append(Answer(self.info.id, done, text))
        # After a rejection without a message, or a dismissed question, OpenCode 2.2.5 records no `idle`.
        if message.error and message.error.type == "aborted":
            self._end(End(self.info.id, done, "interrupted"))

    def _collect(self, call: Call, state: ToolState, at: int) -> None:
        """Record the result of a child that ran in the foreground."""
        if call.delegation is None or call.delegation.child is None:
            return
        if state.status == "completed" and not state.in_background:
            text = unwrap("".join(output.text for output in state.content))
            self.events.append(Result(self.info.id, at, call.delegation.child, text))
        elif _CHILD_ENDED.match(call.error or ""):
            self.events.append(Result(self.info.id, at, call.delegation.child, failed=True))

    def _note_writers(self, message: Message, calls: list[Call], done: int) -> None:
        writers = tuple(call for call in calls if call.action in WRITING and call.execution != "none")
        if writers:
            files = message.snapshot.files if message.snapshot else None
            self.steps.append(Step(message.time.created, done, writers, files))

    def _call(self, message: Message, part: Part, state: ToolState) -> Call:
        times = part.time or message.time
        decision, execution = _outcome_of_call(state)
        error = state.error.message if state.error else None
        if _stopped_by_plugin(message, part.name, state):
            decision = "unknown" if is_crash(error or "") else "denied"
            execution = "none"
        elif part.name == "execute" and state.metadata and state.metadata.script_failed is True:
            error = "".join(output.text for output in state.content)
            decision, execution = _outcome_of_failed_script(state.metadata, error)
        # Every rule reads these, and one copy stays in the processor's cache however long the session is.
        tool, agent = sys.intern(part.name), message.agent and sys.intern(message.agent)
        call = Call(self.info.id, times.created, part.id, tool, _action(part.name, state), execution, decision, agent)
        call.ended, call.error = times.completed, error
        if call.action == "edit":
            call.paths = self._edited_paths(state.arguments)
        elif call.action == "shell":
            self._add_command(call, state)
        elif call.action == "delegate":
            self._add_delegation(call, state)
        if state.in_background and not state.arguments.get("background"):
            self.sent_to_background.add(call.id)
        return call

    def _edited_paths(self, arguments: dict[str, Any]) -> tuple[str, ...] | None:
        named = patched(_text(arguments, "patchText") or "") or filter(None, [_text(arguments, "path")])
        return in_project(named, self.info.location.directory) or None

    def _add_command(self, call: Call, state: ToolState) -> None:
        call.command = _text(state.arguments, "command")
        if state.in_background and state.metadata and state.metadata.shell:
            call.background = True
            self._shells[state.metadata.shell] = call.id

    def _add_delegation(self, call: Call, state: ToolState) -> None:
        given = state.arguments
        continued = _text(given, "sessionID")
        call.delegation = Delegation(_text(given, "agent"), follow_up=bool(continued))
        if call.execution != "none":
            call.delegation.child = (state.metadata and state.metadata.session) or continued
        if "agent" not in given:
            call.delegation.overrides = None
        elif given.get("model"):
            call.delegation.overrides = ("model",)
        if call.delegation.child is None and call.execution == "failed":
            call.execution = "unknown"
            self.unlinked.append((call, call.delegation, _text(given, "prompt")))


def _action(tool: str, state: ToolState) -> Action:
    """With `full_codemode`, a script can edit, run commands and delegate. An export does not show how those went."""
    if tool != "execute":
        return _ACTIONS.get(tool, "other")
    called = _CALLED_IN_SCRIPT.findall(_text(state.arguments, "code") or "")
    if state.metadata:
        called += [call.tool for call in state.metadata.script_calls]
    return "unknown" if any(name in _ACTIONS for name in called) else "other"


def _outcome_of_call(state: ToolState) -> tuple[Decision, Execution]:
    if state.status in ("running", "streaming"):
        return "unknown", "running"
    if state.status == "completed":
        return "unknown", "completed"
    if state.status != "error":
        return "unknown", "unknown"
    error = state.error or Problem()
    if error.type == "permission.rejected" and error.message.startswith("Permission denied"):
        return "denied", "none"
    if error.type == "permission.rejected":
        return "rejected", "none"
    if error.type == "aborted" and error.message.startswith("The user declined"):
        return "rejected", "none"
    if _NEVER_STARTED.match(error.message):
        return "unknown", "none"
    return "unknown", "failed"


def _stopped_by_plugin(message: Message, tool: str, state: ToolState) -> bool:
    """OpenCode's own tools give their errors a type, and what a plugin throws has none.

    A hook can also throw after the tool has run. The call then has metadata, or its step has changed a file.
    """
    if tool not in _ACTIONS or state.error is None or state.error.type != "unknown":
        return False
    if state.metadata and (state.metadata.shell or state.metadata.session):
        return False
    return _ACTIONS[tool] != "edit" or bool(message.snapshot and not message.snapshot.files)


def _outcome_of_failed_script(metadata: Metadata, error: str) -> tuple[Decision, Execution]:
    """OpenCode calls a script completed even if it threw. A tool that a rule denies is unknown inside it."""
    is_denied = error.startswith(("Unknown tool '", "Permission denied"))
    if is_denied and all(call.status == "error" for call in metadata.script_calls):
        return "denied", "none"
    return "unknown", "failed"


def _text(given: dict[str, Any], name: str) -> str | None:
    value = given.get(name)
    return value if isinstance(value, str) and value else None


def unwrap(text: str) -> str:
    """A child's report without the tags around it, whose name differs from release to release."""
    return match[2] if (match := _ENVELOPE.match(text)) else text
