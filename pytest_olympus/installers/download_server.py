"""Answers an installer's `curl` and `wget` on loopback, with files and archives of a folder."""

from __future__ import annotations

import functools
import io
import os
import re
import tarfile
import threading
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from pytest_olympus.sandbox.stamps import stamps

_REF = r"(?:refs/(?:heads|tags)/)?[^/]+"
# The forms in which GitHub and the forges like it offer a repository as one file.
_ARCHIVE = re.compile(
    r"/(?P<repository>[^/]+)/(?:-/)?(?:archive|tarball|zipball|tar\.gz|zip)"
    r"(?:/(?:refs/(?:heads|tags)/)?(?P<ref>[^/]+?))?(?:\.tar\.gz|\.tgz|\.zip)?$"
)


class Served(NamedTuple):
    """The URLs that begin with `prefix` are answered from `folder`."""

    prefix: str
    folder: Path


_served_by_key: dict[str, Sequence[Served]] = {}


@functools.cache
def address_for(served: tuple[Served, ...]) -> str:
    """The address that stands in for `https://`: the host and the path of the real URL go after it."""
    key = os.urandom(16).hex()
    _served_by_key[key] = sorted(served, key=lambda each: -len(each.prefix))
    return f"http://127.0.0.1:{_port()}/{key}/"


def _answer(served: Sequence[Served], url: str) -> bytes | None:
    """`url` has no scheme."""
    for prefix, folder in served:
        pattern = re.escape(prefix.partition("://")[2]).replace(r"\*", _REF)
        match = re.fullmatch(rf"{pattern}(?:/(.*))?", url)
        if match is None:
            continue
        name = match[1] or ""
        for candidate in (name, re.sub(rf"^(?:-/)?raw/{_REF}/", "", name)):
            path = Path(os.path.realpath(folder / candidate))
            if path.is_relative_to(folder.resolve()) and path.is_file():
                return path.read_bytes()
        if archive := _ARCHIVE.search(url):
            # GitHub leaves the `v` of a version out of the top folder's name.
            ref = re.sub(r"^v(?=\d)", "", archive["ref"] or "main")
            is_zip = re.search(r"\.zip$|/zip(?:ball)?(?:/|$)", archive[0]) is not None
            return _archive(folder, f"{archive['repository']}-{ref}", is_zip)
    return None


def _archive(folder: Path, top: str, is_zip: bool) -> bytes:
    names = ["", *stamps(folder, [".git"])]
    packed = io.BytesIO()
    if is_zip:
        with zipfile.ZipFile(packed, "w", strict_timestamps=False) as zipped:
            for name in names:
                if (folder / name).exists():
                    zipped.write(folder / name, f"{top}/{name}")
    else:
        with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as tar:
            for name in names:
                tar.add(folder / name, f"{top}/{name}", recursive=False)
    return packed.getvalue()


class _Handler(BaseHTTPRequestHandler):
    timeout = 60

    def handle(self) -> None:
        with suppress(OSError):  # the installer was killed meanwhile
            super().handle()

    def do_GET(self) -> None:
        key, _, url = unquote(self.path.partition("?")[0]).removeprefix("/").partition("/")
        body = None
        with suppress(ValueError):  # no file has such a name
            body = _answer(_served_by_key.get(key, ()), url)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_HEAD(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *args: object) -> None:
        """The installer's own output tells of a download that failed."""


@functools.cache
def _port() -> int:
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, args=(None,), name="olympus-downloads", daemon=True).start()
    return server.server_address[1]
