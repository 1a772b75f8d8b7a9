"""What differs between runtimes on the wire: how a request names its session, and how an action becomes a call."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from pytest_olympus.runtimes.steps import Action, Delegate

Item = dict[str, Any]
"""One output item of the OpenAI Responses API."""

_ids = count(1)


@dataclass(frozen=True, kw_only=True)
class Request:
    """One request that the model received. `agent` is None where the runtime does not show it."""

    session: str
    parent: str | None
    agent: str | None
    model: str
    effort: str | None
    tier: str | None
    tools: tuple[str, ...]
    instructions: str = field(repr=False)
    compacting: bool = False
    body: Mapping[str, Any] = field(repr=False)

    @property
    def text(self) -> str:
        """All that the history holds: prompts, replies, tool calls and their results."""
        return "\n".join(strings_in(self.body.get("input", [])))

    @property
    def results(self) -> list[str]:
        """The results of the tool calls in the history, oldest first."""
        items = self.body.get("input", [])
        return ["\n".join(strings_in(item["output"])) for item in items if item.get("type", "").endswith("call_output")]


@dataclass
class Child:
    """A child that a script asked for. `session` is set once it has made a request."""

    number: int
    parent: str
    agent: str | None
    prompt: str
    background: bool = False
    session: str | None = None


class Dialect(ABC):
    """One runtime's way of speaking the Responses API. It is called on the server's threads."""

    @abstractmethod
    def read(self, headers: Mapping[str, str], body: Mapping[str, Any]) -> Request:
        """Make sense of a request. The header names are in lower case."""

    @abstractmethod
    def item(self, action: Action, request: Request) -> Item:
        """Any action but a delegation, as the item that answers `request`."""

    @abstractmethod
    def delegation(self, step: Delegate, child: Child, request: Request) -> Item:
        """The call that sends `child.prompt` to a new child or, with `step.again`, to `child.session`."""

    def interject(self, request: Request, children: Sequence[Child]) -> Sequence[Item]:
        """A reply that the runtime needs between steps, such as a wait for a child. It uses up no step."""
        return ()


def message_item(text: str) -> Item:
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant", "content": content}


def call_item(name: str, arguments: Mapping[str, object], **fields: object) -> Item:
    """A function call. `fields` are further keys of the item, such as `namespace`."""
    number = next(_ids)
    ids = {"id": f"fc_{number}", "call_id": f"call_{number}"}
    return {"type": "function_call", **ids, "name": name, "arguments": json.dumps(arguments), **fields}


def strings_in(value: object) -> Iterator[str]:
    """The text in a part of a request, without the keys that only label it."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from strings_in([part for key, part in value.items() if key not in ("type", "role", "id", "call_id")])
    elif isinstance(value, list):
        for part in value:
            yield from strings_in(part)
