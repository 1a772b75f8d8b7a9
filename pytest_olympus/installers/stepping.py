"""Pauses a command after each change that it makes to some folders, so that it can be killed at a chosen one."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, Protocol

import psutil

from pytest_olympus.installers.commands import Commands, slowdown
from pytest_olympus.sandbox.processes.process import OwnedProcess
from pytest_olympus.sandbox.stamps import Stamp, stamp_of

Moment = Literal["changed", "waiting"]

_LONG_WAIT = 0.25
_RESTING = (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE)


@contextmanager
def stepped(
    commands: Commands, command: Sequence[str], folders: Sequence[Path], timeout: float
) -> Iterator[tuple[OwnedProcess, Iterator[Moment]]]:
    """Start the command. It stands still at each "changed" moment, until the next one is asked for.

    A "waiting" moment comes when it has done nothing for a while. The moments end when it does, or at `timeout`.
    """
    with closing(_tripwire(folders)) as wire:
        process = commands.start([*wire.gate, *command])
        try:
            yield process, _moments(process, wire, time.monotonic() + timeout * slowdown())
        finally:
            process.kill()


def _moments(process: OwnedProcess, wire: Tripwire, deadline: float) -> Iterator[Moment]:
    wire.arm(process, deadline)
    since = time.monotonic()
    while process.poll() is None and (now := time.monotonic()) < deadline:
        if wire.trips(process):
            stopped = time.monotonic()
            yield "changed"
            wire.release(process)
            since = time.monotonic()
            deadline += since - stopped  # the time for which we held it is not the command's
        elif now - since > _LONG_WAIT:
            since = now
            if all(_status(member) in _RESTING for member in process.members()):
                yield "waiting"


def _status(process: psutil.Process) -> str:
    try:
        return process.status()
    except psutil.Error:
        return psutil.STATUS_ZOMBIE


class Tripwire(Protocol):
    @property
    def gate(self) -> Sequence[str]:
        """What to put before the command."""

    def arm(self, process: OwnedProcess, deadline: float) -> None: ...

    def trips(self, process: OwnedProcess) -> bool:
        """Whether there has been a change, in which case the command stands still. It waits only briefly."""

    def release(self, process: OwnedProcess) -> None: ...

    def close(self) -> None: ...


def _tripwire(folders: Sequence[Path]) -> Tripwire:
    if sys.platform == "linux":
        from pytest_olympus.installers.inotify import Inotify

        with suppress(OSError):  # a user may have only so many watches
            return Inotify(folders)
    return Polling(folders)


class Polling:
    """Looks as often as it can. A quick command makes several changes between two looks."""

    gate: Sequence[str] = ()

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._last = self._look()
        self._members: list[psutil.Process] = []

    def arm(self, process: OwnedProcess, deadline: float) -> None:
        self._members = process.members()

    def trips(self, process: OwnedProcess) -> bool:
        if self._look() == self._last:
            return False
        self._each(psutil.Process.suspend)
        if (members := process.members()) != self._members:
            self._members = members
            self._each(psutil.Process.suspend)
        self._last = self._look()
        return True

    def release(self, process: OwnedProcess) -> None:
        self._each(psutil.Process.resume)

    def close(self) -> None:
        self._members = []

    def _each(self, act: Callable[[psutil.Process], None]) -> None:
        for member in self._members:
            with suppress(psutil.Error):
                act(member)

    def _look(self) -> dict[str, Stamp]:
        found: dict[str, Stamp] = {}
        for folder in self._folders:
            with suppress(OSError), os.scandir(folder) as listing:
                found |= {entry.path: stamp_of(entry.path) for entry in listing}
        return found
