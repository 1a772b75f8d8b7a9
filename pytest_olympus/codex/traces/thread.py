"""Turns one Codex rollout into a member and its events."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from pytest_olympus.codex.traces.calls import ToolRequest, calls_of
from pytest_olympus.codex.traces.continuity import Continuity
from pytest_olympus.codex.traces.rows import Body, Context, Item, Meta, Notice, Payload, read_rows
from pytest_olympus.codex.traces.script import COMPUTED, Script, read_script
from pytest_olympus.codex.traces.usage import Meter
from pytest_olympus.traces.model import Answer, AnyEvent, Call, End, Exit, Member, Prompt, state_after

_CELL = re.compile(r"Script running with cell ID (\S+)")
_PROCESS = re.compile(r'(?:^Process running with session ID |[{,]"session_id":)(\d+)', re.MULTILINE)
_EXITED = re.compile(r'^Process exited with code |[{,]"exit_code":', re.MULTILINE)
_MAIL = re.compile(r"Message Type: (\w+)\n.*?Payload:\n(.*)", re.DOTALL)
_NOTIFICATION = re.compile(r"<subagent_notification>(.*)</subagent_notification>", re.DOTALL)
_CIPHERTEXT = re.compile(r"gAAAA[\w=-]{40,}")


class Report(NamedTuple):
    """Codex told the thread how a child ended. `child` is its id or its path."""

    at: int
    child: str
    text: str | None
    failed: bool = False


class Thread:
    """`targets` holds each follow-up with the name of its child, which only the whole family can resolve."""

    def __init__(self, rollouts: list[tuple[Path, Meta]], inherited: Container[str | None]) -> None:
        meta = self.meta = rollouts[0][1]
        role = meta.agent_role or ("default" if meta.parent else None)
        self.member = Member(meta.id, role, "unconfirmed", meta.parent)
        self.events: list[AnyEvent] = []
        self.reports: list[Report] = []
        self.targets: list[tuple[Call, Any]] = []
        self.turns: set[str | None] = set()
        self.problems: list[str] = []
        self.kinds: set[tuple[str, str]] = set()
        self.began = 0
        self.meter = Meter(meta.id)
        self._called: set[str | None] = {None}
        self._open: dict[str, ToolRequest] = {}
        self._cells: dict[str, ToolRequest] = {}
        self._processes: dict[str, Call] = {}
        self._unrecorded: dict[str | None, Call] = {}
        self._in_turn = False
        self._heard: str | None = None
        self._read(rollouts, inherited)
        for request in list(self._open.values()):
            self._close(request)
        self.events.sort(key=lambda event: event.at)
        self.member.settings = self.meter.settings
        self.member.state = "unconfirmed" if self._in_turn else state_after(self.events)

    def _rows(self, rollouts: list[tuple[Path, Meta]], inherited: Container[str | None]) -> Iterator[tuple[int, Body]]:
        continuity = Continuity(inherited, is_child=self.meta.parent is not None)
        reached, lack = 0, None
        for index, (file, meta) in enumerate(rollouts):
            earlier = " ".join(f"{before.id} {path.name}" for path, before in rollouts[:index])
            if (base := meta.history_base) and (base.thread_id not in earlier or base.end_ordinal_exclusive > reached):
                self.problems.append(f"continues the rollout {base.thread_id}, whose turns it lacks")
            for at, line, ordinal, body in read_rows(file, self.problems, self.kinds):
                if ordinal is not None:
                    reached = max(reached, ordinal + 1)
                elif not lack and (missing := continuity.missing_before(body)):
                    lack = f"lacks {missing}, before line {line}"
                yield at, body
        if lack and not self.problems:
            self.problems.append(lack)

    def _read(self, rollouts: list[tuple[Path, Meta]], inherited: Container[str | None]) -> None:
        own = False
        for at, body in self._rows(rollouts, inherited):
            self.began = self.began or at
            if isinstance(body, Notice) and body.type == "task_started":
                self.turns.add(body.turn_id)
                # A fork starts with a copy of its parent's turns.
                own = own or body.turn_id not in inherited
            self.meter.read(at, body, own=own)
            if not own:
                continue
            if isinstance(body, Context):
                self.member.model, self.member.effort = body.model, body.effort
            elif isinstance(body, Notice):
                self._notice(at, body)
            elif isinstance(body, Payload):
                self._payload(at, body)

    def _notice(self, at: int, notice: Notice) -> None:
        me = self.meta.id
        if notice.type == "task_started":
            self._in_turn = True
        elif notice.type in ("task_complete", "turn_aborted"):
            self._in_turn = False
            for request in list(self._open.values()):
                self._close(request)
            if notice.type == "turn_aborted":
                self.events.append(End(me, at, "interrupted"))
            elif notice.error:
                self.events.append(End(me, at, "failed"))
            else:
                self.events += [Answer(me, at, notice.last_agent_message or ""), End(me, at, "succeeded")]
        elif notice.type == "user_message":
            self._heard = notice.message if isinstance(notice.message, str) else None
            self._prompt(at)
        elif notice.type == "sub_agent_activity":
            self._item(
                at, Item("SubAgentActivity", notice.event_id, notice.kind, agent_thread_id=notice.agent_thread_id)
            )
        elif notice.type == "patch_apply_end":
            self._item(at, Item("FileChange", notice.call_id, status=notice.status, changes=notice.changes))
        elif notice.type == "item_completed" and notice.item:
            self._item(at, notice.item)

    def _prompt(self, at: int) -> None:
        self.events.append(Prompt(self.meta.id, at, self._heard if self.meta.parent else None))

    def _item(self, at: int, item: Item) -> None:
        if item.type == "UserMessage":
            self._prompt(at)
            return
        if item.tool == "wait":
            self._statuses(at, item.agents_states)
        request = self._open.get(item.id) or next(reversed(self._open.values()), None)
        if item.type == "CommandExecution":
            # A command's item is written when it exits, which may be long after its call returned.
            command = item.command[-1] if item.command else None
            earlier = self._processes.pop(item.process_id or "", None)
            if earlier is None and not (request and any(name == "exec_command" for name, _ in request.script.calls)):
                earlier = self._unrecorded.pop(command, None)
            if earlier:
                earlier.background = True
                self.events.append(Exit(self.meta.id, at, earlier.id))
                return
        if request:
            request.items.append((at, item))

    def _statuses(self, at: int, statuses: Any) -> None:
        for child, status in statuses.items() if isinstance(statuses, dict) else ():
            if isinstance(status, dict):
                self.reports.append(Report(at, child, str(status.get("completed") or ""), "completed" not in status))

    def _payload(self, at: int, payload: Payload) -> None:
        call_id = payload.call_id or f"call-{len(self.events)}"
        if payload.type.endswith("_call"):
            self._called.add(payload.call_id)
        if payload.type in ("message", "agent_message"):
            self._message(at, payload)
        elif payload.type.endswith("_output"):
            if request := self._open.get(call_id):
                self._answer(at, call_id, request, payload.output)
            elif payload.call_id not in self._called:
                self.problems.append("has the output of a call that it lacks")
        elif payload.type == "custom_tool_call" and payload.name == "exec":
            self._open[call_id] = ToolRequest(call_id, at, read_script(str(payload.input)))
        elif payload.type == "custom_tool_call":
            self._open[call_id] = ToolRequest(call_id, at, Script([(payload.name, payload.input)], True))
        elif payload.type.endswith("_call"):
            given = _json(payload.arguments)
            if payload.name != "wait":
                self._open[call_id] = ToolRequest(call_id, at, Script([(payload.name or payload.type, given)], True))
                if payload.call_id is None:
                    self._answer(at, call_id, self._open[call_id], "")
            elif isinstance(given, dict) and (request := self._cells.pop(str(given.get("cell_id")), None)):
                self._open.pop(request.id, None)
                self._open[call_id] = request

    def _answer(self, at: int, call_id: str, request: ToolRequest, output: Any) -> None:
        parts = [output]
        if isinstance(output, list):
            parts = [part.get("text") for part in output if isinstance(part, dict)]
        texts = [part for part in parts if isinstance(part, str)]
        request.output = "\n".join(texts)
        del self._open[call_id]
        if cell := _CELL.match(request.output):
            self._cells[cell[1]] = self._open[request.id] = request
            return
        request.ended = at
        if not request.items and any(name and name.endswith("wait_agent") for name, _ in request.script.calls):
            for reply in map(_json, texts):
                self._statuses(at, reply.get("status") if isinstance(reply, dict) else None)
        self._close(request)

    def _close(self, request: ToolRequest) -> None:
        self._open.pop(request.id, None)
        recorded = {item.id for _, item in request.items}
        running = _PROCESS.findall(request.output or "")
        waited = False
        for call, argument in calls_of(request, self.meta.id, self.meta.cwd):
            call.agent = self.member.agent
            self.events.append(call)
            given = argument if isinstance(argument, dict) else {}
            if call.action == "shell" and call.id not in recorded and call.execution != "none":
                self._await_exit(call, running)
            elif call.tool == "write_stdin":
                self._note_exit(request, str(given.get("session_id")))
            elif _is_follow_up(call):
                self.targets.append((call, given.get("target")))
            if call.delegation and waited and not request.items:
                self.problems.append("has a script that waits and then delegates, but not when each step happened")
            waited = waited or call.tool == "wait_agent"

    def _await_exit(self, call: Call, running: list[str]) -> None:
        """Remember a command that has no item yet. `running` has the processes that its request left running."""
        self._unrecorded[call.command] = call
        if running:
            call.background = True
            self._processes[running.pop(0)] = call

    def _note_exit(self, poll: ToolRequest, process: str) -> None:
        """End a background command, if a poll of its process says that it has exited."""
        if _EXITED.search(poll.output or "") and (started := self._processes.pop(process, None)):
            self.events.append(Exit(self.meta.id, poll.ended or poll.at, started.id))

    def _message(self, at: int, payload: Payload) -> None:
        text = "".join(part.text + part.encrypted_content for part in payload.content or ())
        if payload.role == "user":
            self._heard = text
            if (match := _NOTIFICATION.match(text)) and isinstance(news := _json(match[1]), dict):
                self._statuses(at, {str(news.get("agent_path")): news.get("status")})
        elif payload.type == "agent_message" and (mail := _MAIL.match(text)):
            # A provider may encrypt what agents say to each other.
            said = None if _CIPHERTEXT.fullmatch(mail[2]) else mail[2]
            if mail[1] == "NEW_TASK":
                self.events.append(Prompt(self.meta.id, at, said))
            elif mail[1] == "FINAL_ANSWER":
                self.reports.append(Report(at, payload.author, said))


def _is_follow_up(call: Call) -> bool:
    return bool(call.delegation and call.delegation.follow_up) and call.execution != "none"


def _json(text: Any) -> Any:
    try:
        return msgspec.json.decode(text) if isinstance(text, str) else COMPUTED
    except (msgspec.DecodeError, RecursionError):
        return COMPUTED
