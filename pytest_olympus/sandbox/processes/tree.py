"""A process and all its descendants, held by a keeper (see keeper.py). Windows has `platform.JobTree` instead."""

from __future__ import annotations

import atexit
import os
import selectors
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pytest_olympus.errors import HarnessError
from pytest_olympus.sandbox.confinement.launch import Launch
from pytest_olympus.sandbox.environment import base_environment
from pytest_olympus.sandbox.processes import keeper

_ANSWER_DEADLINE = 60.0
_MOST_IDLE = 4


class _Keeper:
    """Keepers are reused, so that a command does not pay for the start of an interpreter."""

    idle: list[_Keeper] = []
    every: set[_Keeper] = set()

    def __init__(self) -> None:
        self.channel, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-ISB", keeper.__file__],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env=base_environment(),
                start_new_session=True,
            )
        self.every.add(self)

    @classmethod
    def take(cls) -> _Keeper:
        with suppress(IndexError):
            while (found := cls.idle.pop()).process.poll() is not None:
                found.dismiss()
            return found
        return cls()

    def release(self) -> None:
        if len(self.idle) < _MOST_IDLE:
            self.idle.append(self)
        else:
            self.dismiss()

    def dismiss(self) -> None:
        self.every.discard(self)
        self.channel.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(keeper.GRACE + 2)

    def has_news(self, timeout: float) -> bool:
        with selectors.PollSelector() as selector:
            selector.register(self.channel, selectors.EVENT_READ)
            return bool(selector.select(timeout))


def _hang_up() -> list[_Keeper]:
    keepers = list(_Keeper.every)
    _Keeper.idle.clear()
    _Keeper.every.clear()
    for each in keepers:
        each.channel.close()
    return keepers


@atexit.register
def _dismiss_all() -> None:
    for each in _hang_up():
        each.dismiss()


# A forked copy of pytest that held the sockets open would hide pytest's death from the keepers.
os.register_at_fork(after_in_child=_hang_up)


class KeptTree:
    """Starts `argv` on the three descriptors in `stdio`. Raises OSError if it cannot."""

    def __init__(
        self,
        argv: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        stdio: Sequence[int],
        terminal: bool,
        launch: Launch,
    ) -> None:
        encode = os.fsencode
        variables = {encode(name): encode(value) for name, value in env.items()}
        words = [encode(word) for word in (*launch.prefix, *argv)]
        request = ("start", words, encode(cwd), variables, terminal, launch.call_filter)
        self._program = argv[0]
        self._lock = threading.Lock()
        self._news: dict[str, Any] = {}
        self._leader: psutil.Process | None = None
        self._keeper = _Keeper.take()
        self._ask(request, [*stdio, *launch.descriptors], "started", "refused", "broke")
        if "broke" in self._news:
            self._keeper.release()
            raise HarnessError(f"cannot start {self._program}: {self._news['broke']}")
        if "refused" in self._news:
            self._keeper.release()
            raise OSError(self._news["refused"])
        self.pid: int = self._news["started"]
        with suppress(psutil.Error):
            self._leader = psutil.Process(self.pid)

    def wait(self, timeout: float) -> int | None:
        """The leader's exit code, or None if it is still running after `timeout` seconds."""
        deadline = time.monotonic() + timeout
        while True:
            # In slices, so that another thread can end the tree meanwhile.
            self._listen(min(deadline, time.monotonic() + 0.1), "exited", "ended")
            if self._news.keys() & {"exited", "ended"} or time.monotonic() >= deadline:
                return self._news.get("exited")

    def members(self) -> list[psutil.Process]:
        if "ended" in self._news:
            return []
        return psutil.Process(self._keeper.process.pid).children(recursive=True)

    def end(self, grace: float) -> bool:
        """End every member, and say whether that was confirmed. Not for two threads at once."""
        if "ended" not in self._news:
            self._ask(("end", grace), (), "ended")
            if self._news["ended"]:
                self._keeper.release()
            else:
                self._keeper.dismiss()
        return bool(self._news["ended"])

    def _ask(self, request: tuple[Any, ...], fds: Sequence[int], *answers: str) -> None:
        try:
            with suppress(ConnectionError):  # listening finds that out
                keeper.send(self._keeper.channel, request, fds)
            if not self._listen(time.monotonic() + _ANSWER_DEADLINE, *answers):
                raise HarnessError(f"the keeper of {self._program} did not answer within {_ANSWER_DEADLINE:g} s")
        except BaseException:
            self._abandon()
            raise

    def _listen(self, deadline: float, *verbs: str) -> bool:
        while not self._news.keys() & verbs:
            with self._lock:
                if self._news.keys() & verbs:
                    break
                if not self._keeper.has_news(deadline - time.monotonic()):
                    return False
                try:
                    (verb, detail), _ = keeper.receive(self._keeper.channel)
                except (EOFError, ConnectionError):
                    self._abandon()
                    raise HarnessError(
                        f"the keeper of {self._program} was killed, so some of its processes may be left"
                    ) from None
                except BaseException:  # an interrupt may have cut the message in two
                    self._abandon()
                    raise
                self._news[verb] = detail
        return True

    def _abandon(self) -> None:
        """Hang up, which makes a live keeper end the tree, and do what can be done in place of a dead one."""
        self._keeper.dismiss()
        self._news.setdefault("ended", self._keeper.process.returncode == 0)
        if self._leader and self._leader.is_running():
            # psutil compares the start time before each signal, so a reused pid is safe.
            with suppress(psutil.Error):
                for member in (*self._leader.children(recursive=True), self._leader):
                    with suppress(psutil.Error):
                        member.kill()
