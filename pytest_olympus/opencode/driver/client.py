"""OpenCode's HTTP API. Its CLI is not used, since that cuts long output short and leaves a service running."""

from __future__ import annotations

import json
import logging
import threading
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

import msgspec

from pytest_olympus.errors import HarnessError, PackFault
from pytest_olympus.opencode.driver.replies import Data, Event
from pytest_olympus.runtimes.dialect import WentAway
from pytest_olympus.runtimes.steps import DEADLINE

T = TypeVar("T")

log = logging.getLogger(__name__)

_PAGE = 50


class Refused(HarnessError):
    """OpenCode answered with an error status. A caller that knows the pack to be the cause says so instead."""

    def __init__(self, message: str, status: int, text: str) -> None:
        super().__init__(message)
        self.status, self.text = status, text


class Client:
    """Calls to one running service. Paths are below `/api`."""

    def __init__(self, url: str, password: str) -> None:
        self.url, self.password = url, password
        self.version = "of an unknown version"
        self.has_failed = False
        """Whether a call has gone unanswered."""
        self._headers = {
            "User-Agent": "pytest-olympus",
            "Authorization": "Basic " + b64encode(f"opencode:{password}".encode()).decode(),
            "Content-Type": "application/json",
            # OpenCode drops a connection that has been idle for some seconds, and a call sent just then is lost.
            "Connection": "close",
        }

    def send(self, method: str, path: str, body: object = None, **query: Any) -> bytes:
        """One call, and the body of its reply."""
        with self._call(method, path, body, query) as response:
            return response.read()

    def read(self, shape: type[T], method: str, path: str, body: object = None, **query: Any) -> T:
        return self.decode(shape, self.send(method, path, body, **query), f"{method} /api{path}")

    def data(self, shape: type[T], method: str, path: str, body: object = None, **query: Any) -> T:
        """What a reply holds under `data`."""
        found: T = self.read(Data[shape], method, path, body, **query).data  # type: ignore[valid-type]
        return found

    def pages(self, shape: type[T], path: str, **query: Any) -> Iterator[T]:
        while True:
            page = self.read(Data[list[shape]], "GET", path, limit=_PAGE, **query)  # type: ignore[valid-type]
            yield from page.data
            if len(page.data) < _PAGE or not (page.cursor and page.cursor.next):
                return
            query = {"cursor": page.cursor.next}

    def decode(self, shape: type[T], data: bytes | msgspec.Raw, what: str) -> T:
        try:
            return msgspec.json.decode(data, type=shape)
        except msgspec.DecodeError as error:
            raise self.unreadable(what, error) from None

    def unreadable(self, what: str, problem: object) -> HarnessError:
        return HarnessError(f"Cannot read what OpenCode {self.version} gave for {what}: {problem}")

    def follow(self, receive: Callable[[Event], None]) -> None:
        """Pass on every later event, on a thread that ends with the service."""
        with ExitStack() as call:
            stream = call.enter_context(self._call("GET", "/event", None, {}, endless=True))
            open_call = call.pop_all()

        def pass_on() -> None:
            with suppress(WentAway), open_call:
                for line in stream:
                    if line.startswith(b"data:"):
                        with suppress(msgspec.DecodeError):
                            receive(msgspec.json.decode(line.removeprefix(b"data:"), type=Event))

        threading.Thread(target=pass_on, name="olympus-opencode-events", daemon=True).start()

    @contextmanager
    def _call(
        self, method: str, path: str, body: object, query: dict[str, Any], *, endless: bool = False
    ) -> Iterator[HTTPResponse]:
        """A suite makes thousands of calls, and `requests` took several times as long over each."""
        what = f"{method} /api{path}"
        log.debug("%s", what)  # never a body or a reply, which can hold a pack's secrets
        target = f"/api{path}?{urlencode(query)}".removesuffix("?")
        try:
            with closing(HTTPConnection(urlsplit(self.url).netloc, timeout=DEADLINE)) as connection:
                connection.request(method, target, None if body is None else json.dumps(body).encode(), self._headers)
                socket = connection.sock
                with connection.getresponse() as response:
                    if response.status >= 300:
                        raise self._refusal(what, response)
                    if endless:
                        socket.settimeout(None)
                    yield response
        except TimeoutError:
            self.has_failed = True
            raise PackFault(f"OpenCode {self.version} did not answer {what} within {DEADLINE:g} s.") from None
        except (OSError, HTTPException) as error:
            self.has_failed = True
            raise WentAway(f"OpenCode {self.version} went away during {what}: {error}") from None

    def _refusal(self, what: str, response: HTTPResponse) -> Refused:
        log.debug("%s was refused with %s", what, response.status)
        text = response.read().decode(errors="replace")[:500]
        return Refused(f"OpenCode {self.version} answered {what} with {response.status}: {text}", response.status, text)
