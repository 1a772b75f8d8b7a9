"""Serves a scripted model on loopback, in the streaming form of the OpenAI Responses API."""

from __future__ import annotations

import json
import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from pytest_olympus.errors import HarnessError
from pytest_olympus.runtimes.dialect import RESPONSE_ID, Dialect, Item, WentAway
from pytest_olympus.runtimes.model import Reply, ScriptedModel
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.steps import Error

log = logging.getLogger(__name__)

Stream = Generator[dict[str, Any], None, None]
"""Events of the Responses API, each of which is sent as soon as it is there."""


class ForwardingModel(ScriptedModel, ABC):
    """Follows no script, but has another model answer."""

    @abstractmethod
    def forward(self, request: Request, headers: Mapping[str, str]) -> Stream | Error: ...


class ModelServer(ThreadingTCPServer):
    """One port for both runtimes. It outlives a test, as a shared runtime does; each test brings its own model.

    It is also a proxy that lets nothing through: a runtime with `offline_env` cannot reach the network.
    """

    daemon_threads = True
    block_on_close = False
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self._dialects: list[Dialect] = []
        self._model: ScriptedModel | None = None
        self._beside: list[ScriptedModel] = []
        self._retired: set[str] = set()
        self._thread = threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True)
        self._thread.start()

    def offline_env(self, *direct: str) -> dict[str, str]:
        """Variables that make this the proxy for every host but 127.0.0.1 and those in `direct`."""
        proxies = {"HTTP_PROXY": self.url, "HTTPS_PROXY": self.url, "NO_PROXY": ",".join(("127.0.0.1", *direct))}
        return proxies | {name.lower(): value for name, value in proxies.items()}

    def mount(self, dialect: Dialect) -> str:
        """The base URL, ending in `/v1`, at which requests are read in this dialect."""
        self._dialects.append(dialect)
        return f"{self.url}/{len(self._dialects) - 1}/v1"

    @contextmanager
    def playing(self, given: ScriptedModel | None = None) -> Iterator[ScriptedModel]:
        """A model, by default a new one, that answers until the block ends. No later one answers its sessions."""
        outer, model = self._model, given or ScriptedModel()
        self._model = model
        try:
            yield model
        finally:
            self._retired.update(request.session for request in model.requests)
            self._model = outer
            model.close()

    @contextmanager
    def playing_beside(self, model: ScriptedModel) -> Iterator[ScriptedModel]:
        """As `playing`, but the model gets only the requests that it claims. The earliest claim wins."""
        self._beside.append(model)
        try:
            yield model
        finally:
            self._retired.update(request.session for request in model.requests)
            self._beside.remove(model)
            model.close()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def answer(self, path: str, headers: dict[str, str], data: bytes) -> Reply | Stream | Error:
        model, beside = self._model, self._beside.copy()
        if model is None and not beside:
            return Error(400, "no test is running")
        concerned = [*beside, model]
        try:
            _, index, endpoint = path.partition("?")[0].split("/", 2)
            if endpoint != "v1/responses":
                raise LookupError("only the Responses API is scripted")
            dialect = self._dialects[int(index)]
            request = dialect.read(headers, json.loads(data))
            model = next((each for each in beside if each.claims(request)), model)
            if model is None or request.session in self._retired or request.parent in self._retired:
                return Error(400, "the test has ended")
            concerned = [model]
            if isinstance(model, ForwardingModel):
                return model.forward(request, headers)
            return model.answer(request, dialect)
        except WentAway:  # a test killed it; any other end shows in the test's own next call
            return Error(400, "the runtime has ended")
        except Exception as problem:
            sender = headers.get("user-agent", "the runtime")
            fault = HarnessError(f"The scripted model cannot read a request to {path} from {sender}: {problem!r}")
            for each in filter(None, concerned):
                each.report(fault)
            return Error(400, str(fault))


class _Handler(BaseHTTPRequestHandler):
    server: ModelServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        pass

    def handle(self) -> None:
        with suppress(ConnectionError):  # the runtime was stopped while a reply was held
            super().handle()

    def do_POST(self) -> None:
        if not self.path.startswith("/"):
            return self._refuse()
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        reply = self.server.answer(self.path, {name.lower(): value for name, value in self.headers.items()}, data)
        if isinstance(reply, Error):
            return self._send(reply.status, "application/json", json.dumps({"error": {"message": reply.message}}))
        if not isinstance(reply, Reply):
            return self._pass_on(reply)
        stream = "".join(f"data: {json.dumps(event)}\n\n" for event in _events(reply))
        return self._send(200, "text/event-stream", stream)

    def _pass_on(self, events: Stream) -> None:
        with closing(events):
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.send_header("connection", "close")
            self.end_headers()
            for event in events:
                self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def _refuse(self) -> None:
        # The rest of an address may hold a key.
        log.debug("kept the runtime from reaching %s", self.headers.get("host", "").rpartition("@")[2] or "the network")
        self.close_connection = True
        self._send(403, "text/plain", "pytest-olympus keeps the runtime off the network")

    do_CONNECT = do_GET = do_HEAD = do_PUT = do_PATCH = do_DELETE = _refuse

    def _send(self, status: int, kind: str, text: str) -> None:
        data = text.encode()
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _events(reply: Reply) -> Iterator[dict[str, Any]]:
    for index, item in enumerate(reply.items):
        yield {"type": "response.output_item.added", "output_index": index, "item": _opened(item)}
        if item["type"] == "message":
            delta = {"output_index": index, "item_id": item["id"], "delta": item["content"][0]["text"]}
            yield {"type": "response.output_text.delta", **delta}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    tokens = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
    usage = {**tokens, "total_tokens": sum(tokens.values())}
    yield {"type": "response.completed", "response": {"id": RESPONSE_ID, "usage": usage}}


def _opened(item: Item) -> Item:
    """An item as it is announced, before its content has streamed."""
    empty: Item = {"content": [], "arguments": ""}
    return {key: empty.get(key, value) for key, value in item.items()}
