"""Answers relayed mock calls inside the pytest process, where the pack reader is already imported."""

from __future__ import annotations

import functools
import os
import socketserver
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pytest_olympus.sandbox import relay

Answerer = Callable[[list[str], Path, dict[str, str]], tuple[int, bytes, bytes]]

_KEY_LENGTH = 32
_answerers: dict[bytes, weakref.WeakMethod[Answerer]] = {}


def relay_command(answer: Answerer) -> list[str]:
    """The command that relays a call to the bound method `answer`, for as long as its object lives."""
    key = os.urandom(_KEY_LENGTH // 2).hex()
    _answerers[key.encode()] = weakref.WeakMethod(answer, lambda _: _answerers.pop(key.encode()))
    return [sys.executable, "-ISB", relay.__file__, str(_port()), key]


class _Handler(socketserver.StreamRequestHandler):
    timeout = 60

    def handle(self) -> None:
        with suppress(OSError):  # the caller was ended meanwhile
            found = _answerers.get(self.rfile.read(_KEY_LENGTH))
            if answer := found and found():
                cwd, count, *rest = os.fsdecode(self.rfile.read()).split("\0")
                env = dict(variable.partition("=")[::2] for variable in rest[int(count) :])
                exit_code, stdout, stderr = answer(rest[: int(count)], Path(cwd), env)
                self.wfile.write(b"%d %d %b%b" % (exit_code, len(stdout), stdout, stderr))


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128


@functools.cache
def _port() -> int:
    server = _Server(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, args=(None,), name="olympus-mocks", daemon=True).start()
    return server.server_address[1]
