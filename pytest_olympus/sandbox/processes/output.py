"""Drains a child's output, so that it never blocks, into a bounded amount of memory."""

from __future__ import annotations

import os
import threading
from collections import deque

KEPT_AT_EACH_END = 1 << 20


class Log:
    """The first and the last mebibyte of what is written to a pipe. It takes over the descriptor `fd`."""

    def __init__(self, fd: int) -> None:
        self._head = bytearray()
        self._tail: deque[bytearray] = deque([bytearray()], maxlen=2)
        self._size = 0
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._drain, args=(fd,), name="olympus-log", daemon=True)
        self._thread.start()

    @property
    def truncated(self) -> bool:
        return self._size > 2 * KEPT_AT_EACH_END

    def text(self) -> str:
        with self._lock:
            tail = b"".join(self._tail)[-KEPT_AT_EACH_END:]
            left_out = self._size - len(self._head) - len(tail)
            gap = f"\n[{left_out} bytes left out]\n".encode() if left_out else b""
            return (self._head + gap + tail).decode(errors="replace")

    def wait(self, timeout: float) -> None:
        """Wait until every writer has closed the pipe."""
        self._thread.join(timeout)

    def _drain(self, fd: int) -> None:
        while chunk := os.read(fd, 1 << 16):
            with self._lock:
                self._size += len(chunk)
                room = KEPT_AT_EACH_END - len(self._head)
                self._head += chunk[:room]
                if len(self._tail[-1]) >= KEPT_AT_EACH_END:
                    self._tail.append(bytearray())
                self._tail[-1] += chunk[room:]
        os.close(fd)


def excerpt(text: str, limit: int = 4000) -> str:
    """`text`, or its beginning and end if it is too long for a message."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 4]}\n[{len(text) - limit} characters left out]\n{text[limit // 4 - limit :]}"
