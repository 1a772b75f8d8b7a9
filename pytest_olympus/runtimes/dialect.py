"""What differs between runtimes on the wire: how a request names its session, and how an action becomes a call."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from pytest_olympus.errors import HarnessError
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.steps import Action, Delegate

Item = dict[str, Any]
"""One output item of the OpenAI Responses API."""

RESPONSE_ID = "resp_scripted"
"""The id of every scripted reply. It tells the record of a scripted session from that of a live one."""

_ids = count(1)


class WentAway(HarnessError):
    """The runtime has ended. A request of its that is still being answered has nobody left to hear the reply."""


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

    title = ""
    """The runtime's name, as in `Runtime.title`."""

    @abstractmethod
    def read(self, headers: Mapping[str, str], body: Mapping[str, Any]) -> Request:
        """Make sense of a request. The header names are in lower case."""

    @abstractmethod
    def item(self, action: Action, request: Request) -> Item:
        """Any action but a delegation, as the item that answers `request`."""

    @abstractmethod
    def delegation(self, step: Delegate, child: Child, request: Request) -> Item:
        """The call that sends `child.prompt` to a new child or, with `step.again`, to `child.session`."""

    def says_not_offered(self, result: str) -> bool:
        """Whether a call's result says that there is no such tool. A request does not list those inside a script."""
        return False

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
