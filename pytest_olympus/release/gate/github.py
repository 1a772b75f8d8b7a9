"""Reads a published release and a tag's archive over HTTP. Only GET is ever sent.

A 404 means "not published" only if the repository can be seen, since a private one gives 404 too. A rate limit gets one
retry, if `Retry-After` is at most `MAX_RETRY_WAIT` seconds.
"""

from __future__ import annotations

import io
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import IO
from urllib.parse import quote, urljoin, urlsplit

import msgspec
import requests

from pytest_olympus import __version__
from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.formats.documents import MAX_BYTES as MAX_REPLY_BYTES
from pytest_olympus.release.gate.archive import MAX_BYTES as MAX_ARCHIVE_BYTES
from pytest_olympus.release.gate.steps import Remediable

DEFAULT_API = "https://api.github.com"
MAX_REDIRECTS = 5
MAX_RETRY_WAIT = 60
_SILENCE = 30
_DEADLINE = 600
_API_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}


class _Release(msgspec.Struct):
    tag_name: str
    body: str | None = None
    draft: bool = False


def repository_in(remote_url: str, host: str = "github.com") -> str | None:
    """owner/name, if the remote is on `host`."""
    # An organisation with SSH certificates has a login of its own, such as org-123, and ssh.github.com serves port 443.
    server = rf"(?:[\w+]+://)?(?:[\w.-]+@)?(?:ssh\.|www\.)?{re.escape(host)}"
    match = re.fullmatch(rf"{server}(?::\d+/|:/?|/)([\w.-]+/[\w.-]+?)(?:\.git)?/?", remote_url, re.IGNORECASE)
    return match[1] if match else None


def archive_url(repository: str, tag: str) -> str:
    return f"https://github.com/{repository}/archive/refs/tags/{quote(tag)}.tar.gz"


def download(url: str, file: Path) -> None:
    """No token is sent. Raises NotRun for any answer but the file."""
    with _get(url, {}) as response, file.open("xb") as opened:
        if response.status_code != 200:
            advice = "if the repository is private, download the archive and give its path with --archive"
            raise NotRun(f"{_host(url)} answered {response.status_code} for the archive; {advice}")
        _read(response, opened, MAX_ARCHIVE_BYTES)


@dataclass(frozen=True)
class Api:
    url: str
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not re.match(r"(https://[\w.-]+|http://(127\.0\.0\.1|localhost|\[::1\]))(:\d+)?(/|$)", self.url):
            raise InputError("the API's URL must start with https://, or be on loopback, and hold no login")
        if self.token and not re.fullmatch(r"[!-~]+", self.token):
            raise InputError("the token in GH_TOKEN or GITHUB_TOKEN holds spaces or other characters that no token has")

    def release_body(self, repository: str, tag: str) -> str:
        data = self._fetch(f"repos/{repository}/releases/tags/{quote(tag, safe='')}")
        # GitHub answers 404 for a private repository too, so the repository is asked for to tell the two apart.
        if data is None and self._fetch(f"repos/{repository}") is None:
            advice = "if it is private, set GH_TOKEN to a token that may read it; if it was renamed, give --repository"
            raise NotRun(f"{_host(self.url)} does not show the repository {repository}; {advice}")
        try:
            release = None if data is None else msgspec.json.decode(data, type=_Release)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise NotRun(f"the answer from {_host(self.url)} is not a release: {error}") from None
        if release is None or release.draft or release.tag_name != tag:
            remedy = f"Publish the release for {tag}, and run this stage again."
            raise Remediable(f"{repository} has no published release for {tag}", remedy)
        return release.body or ""

    def _fetch(self, path: str, retries: int = 1) -> bytes | None:
        """None for a 404."""
        with _get(f"{self.url.rstrip('/')}/{path}", _API_HEADERS, self.token) as response:
            body = io.BytesIO()
            _read(response, body, MAX_REPLY_BYTES)
        if response.status_code == 200:
            return body.getvalue()
        if response.status_code == 404:
            return None
        wait = _number(response, "Retry-After")
        if response.status_code in (403, 429) and retries and wait is not None and wait <= MAX_RETRY_WAIT:
            time.sleep(wait)
            return self._fetch(path, retries - 1)
        raise NotRun(f"{_host(self.url)} answered {response.status_code}{self._explain(response, body.getvalue())}")

    def _explain(self, response: requests.Response, body: bytes) -> str:
        """In words of our own, since a server's might repeat the token."""
        if response.status_code == 401:
            return ": set GH_TOKEN to a valid token"
        if response.status_code not in (403, 429):
            return ""
        if (wait := _number(response, "Retry-After")) is not None:
            return f": rate limited; try again in {wait} s"
        if _number(response, "X-RateLimit-Remaining") == 0 and (reset := _number(response, "X-RateLimit-Reset")):
            raised = "" if self.token else "; a token in GH_TOKEN has a higher limit"
            return f": rate limited until {datetime.fromtimestamp(reset, UTC):%Y-%m-%d %H:%M:%S} UTC{raised}"
        if response.status_code == 429 or b"rate limit" in body:
            return ": rate limited; try again in a minute"
        return ": the token may not read this repository's contents"


@contextmanager
def _get(url: str, headers: dict[str, str], token: str | None = None) -> Iterator[requests.Response]:
    """The token goes with the first request alone, wherever a redirect leads."""

    # With any `auth` given, requests also leaves ~/.netrc alone.
    def authorize(request: requests.PreparedRequest) -> requests.PreparedRequest:
        if token:
            request.headers["Authorization"] = f"Bearer {token}"
        return request

    headers = headers | {"User-Agent": f"pytest-olympus/{__version__}"}
    try:
        for _ in range(MAX_REDIRECTS + 1):
            with requests.get(
                url, headers=headers, auth=authorize, allow_redirects=False, stream=True, timeout=_SILENCE
            ) as response:
                if not response.is_redirect:
                    yield response
                    return
            following = urljoin(url, response.headers["Location"])
            if urlsplit(following).scheme not in ("https", urlsplit(url).scheme):
                raise NotRun(f"{_host(url)} redirects to an address that is not https")
            url, token = following, None
    except (requests.RequestException, ValueError) as error:
        # The error's text would show the address, which can hold a signature.
        raise NotRun(f"{_host(url)} cannot be reached ({type(error).__name__})") from None
    raise NotRun(f"{_host(url)} redirects more than {MAX_REDIRECTS} times")


def _read(response: requests.Response, into: IO[bytes], limit: int) -> None:
    deadline = time.monotonic() + _DEADLINE
    for chunk in response.iter_content(64 * 1024):
        into.write(chunk)
        if into.tell() > limit or time.monotonic() > deadline:
            raise NotRun(f"the answer from {_host(response.url)} passes the limit of {limit:,} bytes or {_DEADLINE} s")


def _number(response: requests.Response, header: str) -> int | None:
    value = response.headers.get(header, "")
    return int(value) if re.fullmatch("[0-9]{1,10}", value) else None


def _host(url: str) -> str:
    return re.split("[/?#]", url.partition("://")[2])[0].rpartition("@")[2]
