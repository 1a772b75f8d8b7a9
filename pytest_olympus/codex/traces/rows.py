"""The rows of a Codex rollout file, and the parts of them that a trace needs."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.traces.lineage import MAX_FILE_BYTES


class Text(msgspec.Struct):
    text: str = ""
    encrypted_content: str = ""


class Item(msgspec.Struct):
    """What Codex itself recorded of a tool's work."""

    type: str = ""
    id: str = ""
    kind: Any = None
    tool: str = ""
    status: Any = None
    agent_thread_id: str | None = None
    receiver_thread_ids: list[str] = []
    agents_states: dict[str, Any] = {}
    changes: dict[str, Any] = {}
    command: list[str] | str = []
    process_id: str | None = None


class Payload(msgspec.Struct):
    """The fields of a `response_item`."""

    type: str
    role: str = ""
    name: str = ""
    call_id: str | None = None
    arguments: Any = None
    input: Any = None
    output: Any = None
    author: str = ""
    content: list[Text] | None = None


class Tokens(msgspec.Struct):
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def total(self) -> int:
        """The input includes what was cached, and the output includes reasoning."""
        return self.input_tokens + self.output_tokens


class UsageRecord(msgspec.Struct):
    """The tokens of one reply."""

    usage: Tokens = msgspec.field(default_factory=Tokens)


class ThreadSettings(msgspec.Struct):
    service_tier: str | None = None


class Usage(msgspec.Struct):
    total_token_usage: Tokens = msgspec.field(default_factory=Tokens)
    last_token_usage: Tokens = msgspec.field(default_factory=Tokens)


class Notice(msgspec.Struct):
    """The fields of an `event_msg`. Codex 0.147 has a flat event where later versions have an `item`."""

    type: str
    item: Item | None = None
    turn_id: str | None = None
    message: Any = None
    info: Usage | None = None
    thread_settings: ThreadSettings | None = None
    last_agent_message: str | None = None
    error: Any = None
    call_id: str = ""
    event_id: str = ""
    kind: Any = None
    agent_thread_id: str | None = None
    status: Any = None
    changes: dict[str, Any] = {}


class Compaction(msgspec.Struct):
    """The history was replaced by a summary."""


class Envelope(msgspec.Struct):
    """It comes just before each message from another agent."""


class Base(msgspec.Struct):
    """The rollout that holds what came before this one. Its id is the thread's, unless a revert began it."""

    thread_id: str
    end_ordinal_exclusive: int


class Context(msgspec.Struct):
    turn_id: str | None = None
    model: str | None = None
    effort: str | None = None


class Meta(msgspec.Struct):
    id: str
    cwd: str
    cli_version: str
    model_provider: str | None = None
    timestamp: str = ""
    history_base: Base | None = None
    source: Any = None
    agent_role: str | None = None
    agent_path: str | None = None

    @property
    def parent(self) -> str | None:
        """The thread that spawned this one. Codex's own reviewers have a parent too, but no agent spawned them."""
        try:
            return str(self.source["subagent"]["thread_spawn"]["parent_thread_id"])
        except (KeyError, TypeError):
            return None


class _Row(msgspec.Struct):
    timestamp: datetime
    type: str
    payload: msgspec.Raw
    ordinal: int | None = None


Body = Meta | Context | Compaction | Envelope | Notice | Payload | UsageRecord

_ROW = msgspec.json.Decoder(_Row)
_BODIES: dict[str, msgspec.json.Decoder[Any]] = {
    "session_meta": msgspec.json.Decoder(Meta),
    "turn_context": msgspec.json.Decoder(Context),
    "compacted": msgspec.json.Decoder(Compaction),
    "inter_agent_communication_metadata": msgspec.json.Decoder(Envelope),
    "token_usage_record": msgspec.json.Decoder(UsageRecord),
    "event_msg": msgspec.json.Decoder(Notice),
    "response_item": msgspec.json.Decoder(Payload),
}


def read_meta(file: Path) -> Meta | None:
    """The first row. It is absent while Codex is still creating the file."""
    first = next(read_rows(file, [], set()), None)
    if first is None:
        return None
    *_, body = first
    if not isinstance(body, Meta):
        raise InputError("a rollout starts with its session_meta row; this one is cut or reordered", file, 1)
    return body


def read_rows(
    file: Path, problems: list[str], kinds: set[tuple[str, str]]
) -> Iterator[tuple[int, int, int | None, Body]]:
    """Each row of interest, after its time, line and ordinal.

    Signs of a cut or reordered file go to `problems`, and the kind of every row to `kinds`.
    """
    ordinal, latest = -1, 0
    for number, line in _lines(file):
        try:
            row = _ROW.decode(line)
            body = _BODIES[row.type].decode(row.payload) if row.type in _BODIES else None
        except (msgspec.ValidationError, RecursionError) as error:
            raise InputError(f"not a Codex rollout in a form that this version reads: {error}", file, number) from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            if line.endswith(b"\n"):
                raise InputError(f"not a line of UTF-8 JSON: {error}", file, number) from None
            problems.append(f"is cut in line {number}")
            return
        kinds.update(_kinds_of(row, body))
        at = round(row.timestamp.timestamp() * 1000)
        if isinstance(body, Meta) and body.history_base and ordinal < 0:
            ordinal = body.history_base.end_ordinal_exclusive - 1
        in_place = at >= latest if row.ordinal is None else row.ordinal == ordinal + 1
        if not in_place and not problems:
            problems.append(f"has rows missing or out of order at line {number}")
        ordinal, latest = row.ordinal or 0, max(at, latest)
        if body is not None:
            yield latest, number, row.ordinal, body


def _kinds_of(row: _Row, body: Body | None) -> Iterator[tuple[str, str]]:
    yield "row", row.type
    if isinstance(body, Notice | Payload):
        yield row.type, body.type
    if isinstance(body, Notice) and body.item:
        yield "item", body.item.type


def _lines(file: Path) -> Iterator[tuple[int, bytes]]:
    try:
        if not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"not a regular file of at most {MAX_FILE_BYTES:,} bytes", file)
        with file.open("rb") as stream:
            for number, line in enumerate(stream, 1):
                if not line.isspace():
                    yield number, line.removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file) from None
