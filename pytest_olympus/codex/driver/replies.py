"""The parts of Codex's replies that we read. Other fields are ignored, so that a newer Codex is tried."""

from __future__ import annotations

from typing import Generic, Literal, TypeVar

import msgspec

T = TypeVar("T")


class Reply(msgspec.Struct, rename="camel"):
    pass


class Page(Reply, Generic[T]):
    data: list[T]
    next_cursor: str | None = None


class Initialized(Reply):
    user_agent: str
    codex_home: str


class Thread(Reply):
    id: str


class Sandbox(Reply):
    type: str


class Readiness(Reply):
    status: str


class Settings(Reply):
    """What a thread runs with, by the app server's own account."""

    thread: Thread
    model: str
    model_provider: str
    reasoning_effort: str | None
    approval_policy: object
    sandbox: Sandbox
    instruction_sources: list[str]


class Effort(Reply):
    reasoning_effort: str


class Model(Reply):
    model: str
    supported_reasoning_efforts: list[Effort]

    @property
    def efforts(self) -> list[str]:
        return [each.reasoning_effort for each in self.supported_reasoning_efforts]


class Hook(Reply):
    key: str
    event_name: str
    current_hash: str
    source_path: str
    display_order: int
    command: str | None = None
    matcher: str | None = None


class Hooks(Reply):
    hooks: list[Hook]
    warnings: list[str]

    @property
    def complaints(self) -> list[str]:
        """The warnings which say that a hook did not load."""
        return [warning for warning in self.warnings if warning.startswith(("failed", "skipping", "invalid"))]


class HookMessage(Reply):
    kind: str
    text: str


class HookRun(Reply):
    event_name: str
    source_path: str
    display_order: int
    status: str
    entries: list[HookMessage]


class HookEvent(Reply):
    thread_id: str
    run: HookRun


class Skill(Reply):
    name: str
    path: str
    enabled: bool


class SkillError(Reply):
    path: str
    message: str


class Skills(Reply):
    skills: list[Skill]
    errors: list[SkillError]


class McpServer(Reply):
    name: str
    tools: dict[str, object]


class Executed(Reply):
    exit_code: int
    stderr: str


class Item(Reply):
    type: str
    id: str
    kind: str | None = None
    tool: str | None = None
    agent_thread_id: str | None = None
    receiver_thread_ids: list[str] = []
    changes: list[Change] = []
    server: str | None = None
    started_at_ms: int | None = None

    @property
    def spawned(self) -> list[str]:
        """The children that this item started, in either agent protocol."""
        if self.type == "subAgentActivity" and self.kind == "started" and self.agent_thread_id:
            return [self.agent_thread_id]
        return self.receiver_thread_ids if self.tool == "spawnAgent" else []


class Change(Reply):
    path: str


class ItemEvent(Reply):
    thread_id: str
    item: Item


class TurnError(Reply):
    message: str


class Turn(Reply):
    id: str
    status: Literal["inProgress", "completed", "interrupted", "failed"]
    error: TurnError | None = None


class TurnEvent(Reply):
    thread_id: str
    turn: Turn


class TurnStarted(Reply):
    turn: Turn


class McpEvent(Reply):
    name: str
    status: Literal["starting", "ready", "failed", "cancelled"]
    thread_id: str | None = None
    error: str | None = None


class Position(Reply):
    line: int


class Range(Reply):
    start: Position


class ConfigWarning(Reply):
    summary: str
    path: str | None = None
    range: Range | None = None


class ExecItem(Reply):
    type: str
    message: str = ""


class ExecEvent(Reply):
    item: ExecItem | None = None


def exec_warnings(output: str) -> list[str]:
    """The warnings among the events of `codex exec --json`."""
    items = (event.item for event in msgspec.json.Decoder(ExecEvent).decode_lines(output))
    return [item.message for item in items if item and item.type == "error"]


class Option(Reply):
    label: str


class Question(Reply):
    id: str
    question: str
    options: list[Option] | None = None


class Prompt(Reply):
    """A request from Codex to its user: for permission, or for the answers to `questions`."""

    thread_id: str
    item_id: str
    started_at_ms: int | None = None
    command: str | None = None
    questions: list[Question] = []


class PluginInterface(Reply):
    default_prompt: list[str] | None = None


class PluginSummary(Reply):
    interface: PluginInterface | None = None


class PluginDetails(Reply):
    summary: PluginSummary


class PluginRead(Reply):
    plugin: PluginDetails
