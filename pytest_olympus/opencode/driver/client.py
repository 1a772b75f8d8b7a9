"""OpenCode's HTTP API. Its CLI is not used, since that cuts long output short and leaves a service running."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
import requests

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
        self._http = requests.Session()
        self._http.trust_env = False
        self._http.auth = ("opencode", password)
        # OpenCode drops a connection that has been idle for some seconds, and a call sent just then is lost.
        self._http.headers["Connection"] = "close"

    def close(self) -> None:
        self._http.close()

    def send(self, method: str, path: str, body: object = None, **query: Any) -> bytes:
        """One call, and the body of its reply."""
        return self._open(method, path, json=body, params=query, timeout=DEADLINE).content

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
        stream = self._open("GET", "/event", stream=True, timeout=(DEADLINE, None))

        def pass_on() -> None:
            with suppress(requests.RequestException), stream:
                for line in stream.iter_lines(chunk_size=None):
                    if line.startswith(b"data:"):
                        with suppress(msgspec.DecodeError):
                            receive(msgspec.json.decode(line.removeprefix(b"data:"), type=Event))

        threading.Thread(target=pass_on, name="olympus-opencode-events", daemon=True).start()

    def _open(self, method: str, path: str, **options: Any) -> requests.Response:
        what = f"{method} /api{path}"
        log.debug("%s", what)  # never a body or a reply, which can hold a pack's secrets
        try:
            response = self._http.request(method, f"{self.url}/api{path}", allow_redirects=False, **options)
        except requests.Timeout:
            raise PackFault(f"OpenCode {self.version} did not answer {what} within {DEADLINE:g} s.") from None
        except requests.RequestException as error:
            raise WentAway(f"OpenCode {self.version} went away during {what}: {error}") from None
        if response.status_code >= 300:
            log.debug("%s was refused with %s", what, response.status_code)
            text = response.text[:500]
            message = f"OpenCode {self.version} answered {what} with {response.status_code}: {text}"
            raise Refused(message, response.status_code, text)
        return response
