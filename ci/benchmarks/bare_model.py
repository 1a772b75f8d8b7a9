"""The least server that a runtime accepts as a model, for the references that our drivers are timed against."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from http.server import BaseHTTPRequestHandler
from typing import Any


class BareModel(BaseHTTPRequestHandler, ABC):
    stages: Sequence[str] = ("done",)

    @abstractmethod
    def reply(self, history: list[Any]) -> Mapping[str, object] | Sequence[Mapping[str, object]]: ...

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"]))
        reply = self.reply(json.loads(request)["input"])
        events: list[dict[str, object]] = []
        for item in [reply] if isinstance(reply, Mapping) else reply:
            events += [{"type": f"response.output_item.{stage}", "item": item} for stage in self.stages]
        events.append({"type": "response.completed", "response": {"id": "r"}})
        stream = b"".join(b"data: %s\n\n" % json.dumps(event).encode() for event in events)
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n" + stream)
