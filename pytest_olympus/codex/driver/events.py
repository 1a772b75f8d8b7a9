"""What the app server has told us about its threads. It is written on the reading thread."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.driver.client import Message

COMMAND_ASK = "item/commandExecution/requestApproval"
EDIT_ASK = "item/fileChange/requestApproval"
MCP_ASK = "mcpServer/elicitation/request"
QUESTION = "item/tool/requestUserInput"


@dataclass
class Prompt:
    """A request from Codex to its user. It stays "pending" if Codex withdraws it, but is no longer `open`."""

    id: int | str
    method: str
    params: replies.Prompt
    open: bool = True
    decision: Literal["pending", "approved", "rejected"] = "pending"


@dataclass
class Thread:
    """`children` gives, for each child, the id of the call that started it."""

    turns: dict[str, str] = field(default_factory=dict)
    children: dict[str, str] = field(default_factory=dict)
    edits: dict[str, tuple[str, ...]] = field(default_factory=dict)
    prompts: list[Prompt] = field(default_factory=list)
    mcp: dict[str, replies.McpEvent] = field(default_factory=dict)
    mcp_calls: list[replies.Item] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    is_archived: bool = False
    hook_runs: list[replies.HookRun] = field(default_factory=list)
    unanswerable: list[str] = field(default_factory=list)

    @property
    def status(self) -> str | None:
        """That of its latest turn."""
        return next(reversed(self.turns.copy().values()), None)


class Events:
    def __init__(self) -> None:
        self.threads: defaultdict[str, Thread] = defaultdict(Thread)
        self.warnings: list[str] = []
        self.lines: dict[Path, int] = {}
        """For each file that a warning points into, the line."""

    def listen(self, message: Message) -> None:
        method, params = message["method"], message.get("params", {})
        if method in (COMMAND_ASK, EDIT_ASK, QUESTION):
            prompt = msgspec.convert(params, replies.Prompt)
            self.threads[prompt.thread_id].prompts.append(Prompt(message["id"], method, prompt))
        elif method == MCP_ASK and (params.get("_meta") or {}).get("codex_approval_kind") == "mcp_tool_call":
            self._on_mcp_ask(message["id"], params["threadId"], params["serverName"])
        elif "id" in message:
            self.threads[params.get("threadId", "")].unanswerable.append(method)
        elif method in ("turn/started", "turn/completed"):
            turn = msgspec.convert(params, replies.TurnEvent)
            self._on_turn(self.threads[turn.thread_id], turn.turn)
        elif method in ("item/started", "item/completed"):
            event = msgspec.convert(params, replies.ItemEvent)
            self._on_item(self.threads[event.thread_id], event.item, has_started=method == "item/started")
        elif method == "mcpServer/startupStatus/updated":
            server = msgspec.convert(params, replies.McpEvent)
            self.threads[server.thread_id or ""].mcp[server.name] = server
        elif method == "hook/completed":
            hook = msgspec.convert(params, replies.HookEvent)
            self.threads[hook.thread_id].hook_runs.append(hook.run)
        elif method == "thread/archived":
            self.threads[params["threadId"]].is_archived = True
        elif method == "configWarning":
            warning = msgspec.convert(params, replies.ConfigWarning)
            self.warnings.append(warning.summary)
            if warning.path and warning.range:
                self.lines[Path(warning.path).resolve()] = warning.range.start.line

    def has_settled(self, server: str) -> bool:
        """Whether an MCP server has come up or failed, for any thread. Codex knows its tools from then on."""
        states = [thread.mcp.get(server) for thread in self.threads.copy().values()]
        return any(state and state.status != "starting" for state in states)

    def _on_item(self, thread: Thread, item: replies.Item, *, has_started: bool) -> None:
        thread.children.update(dict.fromkeys(item.spawned, item.id))
        if item.type == "mcpToolCall" and has_started:
            thread.mcp_calls.append(item)
        if item.changes:
            thread.edits[item.id] = tuple(change.path for change in item.changes)

    def _on_mcp_ask(self, id: int | str, session: str, server: str) -> None:
        """The request does not name its call, which is the server's latest."""
        thread = self.threads[session]
        item = [item for item in thread.mcp_calls if item.server == server][-1]
        asked = replies.Prompt(session, item.id, item.started_at_ms, command=f"{server}.{item.tool}")
        thread.prompts.append(Prompt(id, MCP_ASK, asked))

    def _on_turn(self, thread: Thread, turn: replies.Turn) -> None:
        if turn.error:
            thread.errors.append(turn.error.message)
        thread.turns[turn.id] = turn.status
        if turn.status != "inProgress":
            for prompt in thread.prompts:
                prompt.open = False
