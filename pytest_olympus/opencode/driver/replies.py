"""The parts of OpenCode's replies that the driver relies on. A reply that lacks one cannot be read."""

from __future__ import annotations

from typing import Any, Generic, Literal, TypeVar

import msgspec

from pytest_olympus.opencode.traces.export import Metadata

T = TypeVar("T")

Effect = Literal["allow", "ask", "deny"]


class Reply(msgspec.Struct, rename=lambda name: name.replace("_id", "ID")):
    pass


class Cursor(Reply):
    next: str | None = None


class Data(Reply, Generic[T]):
    data: T
    cursor: Cursor | None = None


class Paths(Reply):
    tmp: str


class Info(Reply):
    version: str
    pid: int
    paths: Paths


class Registration(Reply):
    """What `serve --service` writes to its state folder."""

    url: str
    pid: int
    password: str


class Identified(Reply):
    id: str


class Place(Reply):
    project: Identified


class Worktree(Reply):
    directory: str


class Source(Reply):
    type: str
    path: str | None = None


class McpConfig(Reply):
    servers: dict[str, dict[str, Any]] = {}


class Config(Reply):
    mcp: McpConfig | None = None


class ConfigSource(Source):
    info: Config | None = None


class ModelRef(Reply):
    provider_id: str
    id: str
    variant: str | None = None

    @property
    def name(self) -> str:
        return f"{self.provider_id}/{self.id}"


class Agent(Reply):
    id: str
    mode: str
    hidden: bool
    permissions: list[dict[str, str]]
    model: ModelRef | None = None
    system: str | None = None
    steps: int | None = None
    description: str | None = None


class Command(Reply):
    name: str
    description: str | None = None


class Skill(Reply):
    id: str
    name: str
    path: str
    content: str
    description: str | None = None


class State(Reply):
    """Of a plugin or an MCP server. One that we do not know makes the reply unreadable, and not the part broken."""

    status: Literal["active", "connected", "pending", "disabled", "failed", "needs_auth"]
    error: str | None = None
    ref: str | None = None


class PluginSource(Source):
    target: str | None = None


class Plugin(Reply):
    source: PluginSource
    state: State
    id: str | None = None


class McpServer(Reply):
    name: str
    status: State


class Variant(Reply):
    id: str
    settings: dict[str, Any] = {}


class Model(ModelRef, kw_only=True):
    model_id: str
    package: str | None = None
    settings: dict[str, Any] = {}
    variants: list[Variant] = []
    limit: dict[str, int] = {}


class Verdict(Reply):
    effect: Effect


class SessionPlace(Reply):
    directory: str


class Session(Reply):
    id: str
    location: SessionPlace
    parent_id: str | None = None
    agent: str | None = None


class Execution(Reply):
    session_id: str


class InboxPayload(Reply):
    metadata: Metadata | None = None


class InboxItem(Reply):
    payload: InboxPayload


class Permission(Reply):
    id: str
    session_id: str
    action: str
    resources: list[str]
    source: Identified | None = None


class PermissionReply(Reply):
    request_id: str
    reply: str


class Option(Reply):
    label: str


class Field(Reply):
    key: str
    type: str = "string"
    description: str = ""
    options: list[Option] = []


class Form(Reply):
    id: str
    session_id: str
    fields: list[Field]


class Event(Reply):
    type: str
    data: msgspec.Raw = msgspec.Raw(b"null")
