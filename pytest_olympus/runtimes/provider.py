"""A provider of the Responses API.

See https://developers.openai.com/api/reference/resources/responses.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from typing import Any

import requests
import urllib3

from pytest_olympus.errors import NotRun
from pytest_olympus.file_secrets import SHORTEST_SECRET
from pytest_olympus.formats.documents import value_at
from pytest_olympus.pack.config.live import Live
from pytest_olympus.redaction import REDACTED
from pytest_olympus.sandbox.environment import base_environment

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
    """Raises NotRun if the key is missing or cannot be one."""

    def __init__(self, settings: Live, key: str) -> None:
        if settings.key_env in base_environment():
            raise NotRun(f"every child process inherits {settings.key_env}; keep the key in another variable")
        if settings.key_env and not key:
            raise NotRun(f"needs the provider's key in the variable {settings.key_env}, which is not set")
        if not re.fullmatch(r"[!-~]*", key):
            raise NotRun(f"the variable {settings.key_env} holds a space or another character that no key has")
        self.settings, self.host, self._key = settings, settings.host, key

    def post(self, body: bytes, headers: Mapping[str, str], pause: Callable[[float], None]) -> requests.Response:
        """A reply whose stream has begun. `pause` waits between tries, and may raise to end them."""
        problem = ""
        for attempt in range(MOST_RETRIES + 1):
            wait = 2.0**attempt
            try:
                response = self._send(body, headers)
            except requests.ReadTimeout:
                raise ReplyLost(f"{self.host} did not answer within {_TIMEOUTS[1]} s") from None
            except requests.exceptions.SSLError as error:
                remedy = "if its certificate is your own, name the authority's file in REQUESTS_CA_BUNDLE"
                raise ProviderRefused(f"no secure connection to {self.host} was made ({error}); {remedy}") from None
            except requests.RequestException as error:
                if error.args and isinstance(error.args[0], urllib3.exceptions.ProtocolError):
                    # It may have taken the request and charged for it, so another try must be paid for.
                    raise ReplyLost(f"{self.host} closed the connection without an answer") from None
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
                    text, data = b"\n".join(data).strip(), []
                    if text.startswith(b"{"):
                        yield self._parse_without_key(text)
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
            error = value_at(self._parse_without_key(response.raw.read(1 << 16, decode_content=True)), "error")
        if error:
            problem += f": {describe_error(error)}"
        if (status < 500 and status not in _WORTH_RETRYING) or value_at(error, "code") == "insufficient_quota":
            raise ProviderRefused(problem)
        wait = _retry_after(response.headers.get("retry-after"), usual_wait)
        if wait > LONGEST_WAIT:
            raise ProviderRefused(f"{problem}, and asks for a wait of {wait:.0f} s; run again later")
        return problem, wait

    def _parse_without_key(self, data: bytes) -> Any:
        """A short key, such as the "test" that a local server is given, is no secret, and may be part of any word."""
        parsed = json.loads(data)
        if len(self._key) < SHORTEST_SECRET:
            return parsed
        # Servers escape characters in different ways, so the key is sought in our own spelling.
        return json.loads(json.dumps(parsed).replace(json.dumps(self._key)[1:-1], REDACTED))


def describe_error(error: object) -> str:
    return str(value_at(error, "message") or value_at(error, "reason") or error)[:300]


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
