"""The parts of an OpenCode V2 session export that a trace needs."""

from __future__ import annotations

from typing import Any

import msgspec

BOOKKEEPING = {"compaction", "shell", "skill", "system", "location-switched", "model-switched", "agent-switched"}
"""The types of message that are no part of a turn."""


class _Decoded(msgspec.Struct, gc=False):
    """JSON has no cycles, so the garbage collector need not track these."""


class Times(_Decoded):
    created: int
    completed: int | None = None
    busy: int | None = None
    idle: int | None = None


class Model(_Decoded):
    id: str
    variant: str | None = None
    provider: str | None = msgspec.field(default=None, name="providerID")


class Location(_Decoded):
    directory: str


class Cache(_Decoded):
    read: float = 0
    write: float = 0


class Tokens(_Decoded):
    input: float = 0
    output: float = 0
    reasoning: float = 0
    cache: Cache | None = None

    @property
    def total(self) -> int:
        """`input` leaves out what was cached, and `output` leaves out reasoning."""
        cached = self.cache.read + self.cache.write if self.cache else 0
        return round(self.input + cached + self.output + self.reasoning)


class Info(_Decoded):
    id: str
    time: Times
    location: Location
    parent: str | None = msgspec.field(default=None, name="parentID")
    agent: str | None = None
    model: Model | None = None
    outcome: str | None = None
    tokens: Tokens | None = None
    fork: Any = None


class Problem(_Decoded):
    type: str = ""
    message: str = ""


class ScriptCall(_Decoded):
    """A call that a script in `execute` made."""

    tool: str = ""
    status: Any = None


class Metadata(_Decoded):
    session: str | None = msgspec.field(default=None, name="sessionID")
    child: str | None = msgspec.field(default=None, name="childID")
    shell: str | None = msgspec.field(default=None, name="shellID")
    status: Any = None
    state: Any = None
    script_failed: Any = msgspec.field(default=None, name="error")
    script_calls: tuple[ScriptCall, ...] = msgspec.field(default=(), name="toolCalls")


class Output(_Decoded):
    text: str = ""


class ToolState(_Decoded):
    status: str
    input: dict[str, Any] | str = ""
    content: tuple[Output, ...] = ()
    error: Problem | None = None
    metadata: Metadata | None = None

    @property
    def in_background(self) -> bool:
        """Whether the call has returned while its child or its command goes on."""
        return self.status == "completed" and self.metadata is not None and self.metadata.status == "running"

    @property
    def arguments(self) -> dict[str, Any]:
        """Empty while they are still streaming."""
        return self.input if isinstance(self.input, dict) else {}


class Part(_Decoded):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    state: ToolState | None = None
    time: Times | None = None


class Snapshot(_Decoded):
    files: tuple[str, ...] | None = None


class Message(_Decoded):
    type: str
    time: Times
    id: str | None = None
    text: str = ""
    agent: str | None = None
    model: Model | None = None
    content: tuple[Part, ...] = ()
    finish: str | None = None
    error: Problem | None = None
    outcome: str | None = None
    metadata: Metadata | None = None
    snapshot: Snapshot | None = None
    tokens: Tokens | None = None


class Export(_Decoded):
    """The CLI prints `info` and `messages`; the HTTP API wraps them in `data`."""

    info: Info | None = None
    messages: list[Message] | None = None
    data: Export | None = None
