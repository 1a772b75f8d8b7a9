"""Has Linux stop a command on its return from each system call that changes a watched folder.

The kernel sends the signal itself, so no change is missed, however quick the command or busy the machine.
"""

from __future__ import annotations

import ctypes
import fcntl
import os
import select
import signal
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from pytest_olympus.sandbox.processes.process import OwnedProcess

_MODIFY, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x2, 0x40, 0x80, 0x100, 0x200
_TICK = 0.02


class Inotify:
    """Raises OSError if the folders cannot be watched."""

    # The signal's receiver can be named only once the command has a process, so that first stops itself.
    gate = ("/bin/sh", "-c", 'kill -STOP $$; exec "$@"', "sh")

    def __init__(self, folders: Sequence[Path]) -> None:
        libc = ctypes.CDLL(None)
        self._fd = libc.inotify_init1(os.O_CLOEXEC | os.O_NONBLOCK)
        if self._fd < 0:
            raise OSError("no inotify instance is left")
        mask = _MODIFY | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE
        if any(libc.inotify_add_watch(self._fd, os.fsencode(folder), mask) < 0 for folder in folders):
            self.close()
            raise OSError("no inotify watch is left")
        self._events = select.poll()
        self._events.register(self._fd, select.POLLIN)

    def arm(self, process: OwnedProcess, deadline: float) -> None:
        self._leader = psutil.Process(process.pid)
        self._await_stop(deadline)
        fcntl.fcntl(self._fd, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        fcntl.fcntl(self._fd, fcntl.F_SETSIG, signal.SIGSTOP)
        fcntl.fcntl(self._fd, fcntl.F_SETOWN, -process.pid)
        self.release(process)

    def trips(self, process: OwnedProcess) -> bool:
        if not self._events.poll(_TICK * 1000):
            # A leader that is slow to stop may do so after it was released.
            if self._is_stopped() and not self._events.poll(0):
                self.release(process)
            return False
        # The event can be read a moment before the signal is sent.
        self._await_stop(time.monotonic() + 1)
        os.read(self._fd, 1 << 16)
        return True

    def release(self, process: OwnedProcess) -> None:
        if self._leader.is_running():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGCONT)

    def close(self) -> None:
        fcntl.fcntl(self._fd, fcntl.F_SETOWN, 0)
        # The kernel takes some 15 ms to retire the watches.
        threading.Thread(target=os.close, args=(self._fd,), name="olympus-inotify", daemon=True).start()

    def _await_stop(self, deadline: float) -> None:
        pause = 0.00005
        with suppress(psutil.Error):
            while self._leader.status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE):
                if time.monotonic() > deadline:
                    return
                time.sleep(pause := min(pause * 2, _TICK))

    def _is_stopped(self) -> bool:
        try:
            return self._leader.status() == psutil.STATUS_STOPPED
        except psutil.Error:
            return False
