"""A provider of the Responses API. Only this module handles the key.

See https://developers.openai.com/api/reference/resources/responses.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from typing import Any

import requests
import urllib3

from pytest_olympus.errors import NotRun
from pytest_olympus.formats.documents import value_at
from pytest_olympus.pack.config.live import Live
from pytest_olympus.redaction import REDACTED

MOST_RETRIES = 3
LONGEST_WAIT = 60.0

_TIMEOUTS = (30, 600)
_LONGEST_EVENT = 64 << 20
_WORTH_RETRYING = (408, 409, 429)
# These describe the runtime's connection to us, or carry its made-up key.
_NOT_PASSED_ON = {
    *("host", "connection", "keep-alive", "te", "upgrade", "transfer-encoding", "content-length"),
    *("accept-encoding", "content-encoding", "authorization", "proxy-authorization", "cookie"),
}


class ProviderRefused(NotRun):
    """Another try would end in the same way."""


class ReplyLost(NotRun):
    """A reply did not arrive whole. Another try may do better."""


class Provider:
    """Raises NotRun if there is no key."""

    def __init__(self, settings: Live) -> None:
        self.settings, self.host = settings, settings.host
        self._key = _read_key(settings.key_env) if settings.key_env else None

    def post(self, body: bytes, headers: Mapping[str, str], pause: Callable[[float], None]) -> requests.Response:
        """A reply whose stream has begun. `pause` waits between tries, and may raise to end them."""
        problem = ""
        for attempt in range(MOST_RETRIES + 1):
            wait = 2.0**attempt
            try:
                response = self._send(body, headers)
            except requests.ReadTimeout:
                raise ReplyLost(f"{self.host} did not answer within {_TIMEOUTS[1]} s") from None
            except requests.RequestException as error:
                problem = f"{self.host} could not be reached ({type(error).__name__}); check `live.url`"
            else:
                if response.status_code == 200:
                    return response
                with response:
                    problem, wait = self._judge_refusal(response, wait)
            if attempt < MOST_RETRIES:
                pause(wait)
        raise ProviderRefused(f"after {MOST_RETRIES + 1} tries, {problem}")

    def events(self, response: requests.Response) -> Generator[dict[str, Any], None, None]:
        """Each server-sent event as soon as it has arrived. Raises ReplyLost if the stream breaks."""
        data: list[bytes] = []
        try:
            for line in _lines(response):
                if line.startswith(b"data:"):
                    data.append(line[5:])
                elif data and not line:
                    text, data = self._without_key(b"\n".join(data).decode()).strip(), []
                    if text.startswith("{"):
                        yield json.loads(text)
        except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            raise ReplyLost(f"the stream from {self.host} was cut ({type(error).__name__})") from None

    def _send(self, body: bytes, headers: Mapping[str, str]) -> requests.Response:
        passed_on = {name: value for name, value in headers.items() if name not in _NOT_PASSED_ON}
        with requests.Session() as session:
            # The user's proxy only tunnels https. It would read a plain request, key and all.
            session.trust_env = self.settings.url.startswith("https:")
            return session.post(
                f"{self.settings.url.rstrip('/')}/responses",
                data=body,
                headers=passed_on | {"content-type": "application/json"},
                auth=self._authorise,
                stream=True,
                timeout=_TIMEOUTS,
                allow_redirects=False,
            )

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Given as `auth`, this also keeps requests from sending a login out of the user's .netrc."""
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"
        return request

    def _judge_refusal(self, response: requests.Response, usual_wait: float) -> tuple[str, float]:
        """What went wrong, and the seconds to wait. Raises ProviderRefused unless waiting can help."""
        status = response.status_code
        problem = f"{self.host} answered {status}"
        if status == 401:  # its words may quote a part of the key
            variable = self.settings.key_env
            remedy = f"check the key in {variable}" if variable else "name the key's variable in `live.key_env`"
            raise ProviderRefused(f"{problem}; {remedy}")
        if response.is_redirect:
            raise ProviderRefused(f"{problem}, and a redirect is never followed; correct `live.url`")
        error: object = None
        with suppress(ValueError, OSError, urllib3.exceptions.HTTPError):
            text = response.raw.read(1 << 16, decode_content=True).decode()
            error = value_at(json.loads(self._without_key(text)), "error")
        if error:
            problem += f": {describe_error(error)}"
        if (status < 500 and status not in _WORTH_RETRYING) or value_at(error, "code") == "insufficient_quota":
            raise ProviderRefused(problem)
        wait = _retry_after(response.headers.get("retry-after"), usual_wait)
        if wait > LONGEST_WAIT:
            raise ProviderRefused(f"{problem}, and asks for a wait of {wait:.0f} s; run again later")
        return problem, wait

    def _without_key(self, text: str) -> str:
        if not self._key:
            return text
        escaped = json.dumps(self._key)[1:-1]
        return text.replace(escaped, REDACTED).replace(escaped.replace("/", "\\/"), REDACTED)


def describe_error(error: object) -> str:
    return str(value_at(error, "message") or value_at(error, "reason") or error)[:300]


def _read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not key:
        raise NotRun(f"needs the provider's key in the variable {variable}, which is not set")
    if not re.fullmatch(r"[!-~]+", key):
        raise NotRun(f"the variable {variable} holds a space or another character that no key has")
    return key


def _retry_after(header: str | None, default: float) -> float:
    """The header holds seconds or a date."""
    with suppress(urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(header or "")
    return default


def _lines(response: requests.Response) -> Iterator[bytes]:
    """Unlike `iter_lines`, `read1` does not wait for more where the server sends no chunks."""
    pending = bytearray()
    while received := response.raw.read1(1 << 16, decode_content=True):
        pending += received
        if b"\n" in received:
            *lines, pending = pending.split(b"\n")
            for line in lines:
                yield bytes(line.removesuffix(b"\r"))
        if len(pending) > _LONGEST_EVENT:
            raise ValueError("an event is too long")
    yield from (bytes(pending), b"")
