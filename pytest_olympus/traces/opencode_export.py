"""The parts of an OpenCode V2 session export that a trace needs."""

from __future__ import annotations

from typing import Any

import msgspec


class Times(msgspec.Struct):
    created: int
    completed: int | None = None
    busy: int | None = None
    idle: int | None = None


class Model(msgspec.Struct):
    id: str
    variant: str | None = None


class Location(msgspec.Struct):
    directory: str


class Info(msgspec.Struct):
    id: str
    time: Times
    location: Location
    parent: str | None = msgspec.field(default=None, name="parentID")
    agent: str | None = None
    model: Model | None = None
    outcome: str | None = None


class Problem(msgspec.Struct):
    type: str = ""
    message: str = ""


class Metadata(msgspec.Struct):
    session: str | None = msgspec.field(default=None, name="sessionID")
    child: str | None = msgspec.field(default=None, name="childID")
    shell: str | None = msgspec.field(default=None, name="shellID")
    status: Any = None
    state: Any = None


class Output(msgspec.Struct):
    text: str = ""


class ToolState(msgspec.Struct):
    status: str
    input: dict[str, Any] | str = ""
    content: list[Output] = []
    error: Problem | None = None
    metadata: Metadata | None = None


class Part(msgspec.Struct):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    state: ToolState | None = None
    time: Times | None = None


class Snapshot(msgspec.Struct):
    files: list[str] = []


class Message(msgspec.Struct):
    type: str
    time: Times
    text: str = ""
    agent: str | None = None
    model: Model | None = None
    content: list[Part] = []
    finish: str | None = None
    error: Problem | None = None
    outcome: str | None = None
    metadata: Metadata | None = None
    snapshot: Snapshot | None = None


class Export(msgspec.Struct):
    """The CLI prints `info` and `messages`; the HTTP API wraps them in `data`."""

    info: Info | None = None
    messages: list[Message] | None = None
    data: Export | None = None
