"""One request to the scripted model, in the same form for every runtime."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Request:
    """One request that the model received. `agent` is None where the runtime does not show it.

    `waiting` marks one that only the driver's own wait for background work causes, which no script or test sees.
    """

    session: str
    parent: str | None
    agent: str | None
    model: str
    effort: str | None
    tier: str | None
    tools: tuple[str, ...]
    instructions: str = field(repr=False)
    compacting: bool = False
    waiting: bool = False
    body: Mapping[str, Any] = field(repr=False)

    @cached_property
    def text(self) -> str:
        """All that the history holds: prompts, replies, tool calls and their results."""
        return "\n".join(strings_in(self.body.get("input", [])))

    @property
    def results(self) -> list[str]:
        """The results of the tool calls in the history, oldest first."""
        items = self.body.get("input", [])
        return ["\n".join(strings_in(item["output"])) for item in items if item.get("type", "").endswith("call_output")]

    def result_of(self, call_id: str) -> str | None:
        for item in self.body.get("input", []):
            if item.get("call_id") == call_id and item.get("type", "").endswith("call_output"):
                return "\n".join(strings_in(item["output"]))
        return None


def strings_in(value: object) -> Iterator[str]:
    """The text in a part of a request, without the keys that only label it."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from strings_in([part for key, part in value.items() if key not in ("type", "role", "id", "call_id")])
    elif isinstance(value, list):
        for part in value:
            yield from strings_in(part)
