"""A program that owns one process tree at a time, and ends it when told to or when its socket closes.

It runs under `python -IS` in a session of its own, so it survives whatever ends pytest. On Linux it adopts orphans,
so no descendant can leave. It signals only the groups of children that it has not reaped, whose ids cannot have been
reused. The socket is its standard input; `tree.py` holds the other end.
"""

from __future__ import annotations

import marshal
import os
import select
import signal
import socket
import subprocess
import sys
import time

TYPE_CHECKING = False  # importing typing would add a fifth to this program's start-up
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

GRACE = 1.0
KILL_DEADLINE = 20.0
_PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 36, 38
_LANDLOCK_RESTRICT_SELF = 446
_SECCOMP_SET_MODE_FILTER, _SECCOMP_NEW_LISTENER, _SECCOMP_WAIT_KILLABLE = 1, 1 << 3, 1 << 5
_POLL = 0.05


def send(channel: socket.socket, message: tuple[Any, ...], fds: Sequence[int] = ()) -> None:
    body = marshal.dumps(message)
    socket.send_fds(channel, [len(body).to_bytes(4)], fds)
    channel.sendall(body)


def receive(channel: socket.socket) -> tuple[tuple[Any, ...], list[int]]:
    """The next message and the descriptors sent with it. Raises EOFError if the other end is gone."""
    size, fds, _, _ = socket.recv_fds(channel, 4, 5)
    body = b""
    while missing := int.from_bytes(size) - len(body):
        if not (chunk := channel.recv(missing)):
            raise EOFError
        body += chunk
    return marshal.loads(body), fds


class _Keeper:
    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._leader: subprocess.Popen[bytes] | None = None
        # Where orphans cannot be adopted, the leader's process group is all that there is to hold on to.
        self._group: int | None = None
        self._adopts = _adopt_orphans()
        self._woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: None)

    def serve(self) -> None:
        try:
            while True:
                # No signal tells of the end of a group whose leader is gone.
                timeout = _POLL if self._group and not self._leader else None
                ready, _, _ = select.select([self._channel.fileno(), self._woken], [], [], timeout)
                if self._woken in ready and set(os.read(self._woken, 4096)) != {signal.SIGCHLD}:
                    return
                self._reap()
                if self._channel.fileno() in ready:
                    (verb, *details), fds = receive(self._channel)
                    if verb == "start":
                        self._start(fds, *details)
                    else:
                        self._tell("ended", self._end(*details))
        except (EOFError, ConnectionError):
            pass
        finally:
            self._end(GRACE)

    def _start(
        self,
        fds: list[int],
        argv: list[bytes],
        cwd: bytes,
        env: dict[bytes, bytes],
        terminal: bool,
        call_filter: tuple[int, bytes] | None,
    ) -> None:
        """`fds` are the three standard streams, and for a confined command the two that `_confine` takes."""
        is_confined = len(fds) > 3

        def before_exec() -> None:
            if terminal:
                os.login_tty(0)
            if is_confined:
                _confine(fds[3], fds[4], call_filter)

        try:
            self._leader = subprocess.Popen(
                argv,
                cwd=cwd,
                env=env,
                stdin=fds[0],
                stdout=fds[1],
                stderr=fds[2],
                start_new_session=not terminal,
                preexec_fn=before_exec if terminal or is_confined else None,  # noqa: PLW1509 (there are no threads here)
            )
        except (OSError, ValueError) as error:
            self._tell("refused", getattr(error, "strerror", None) or str(error))
        except subprocess.SubprocessError:
            self._tell("broke", "the system would not confine it, or give it a terminal")
        else:
            self._group = None if self._adopts else self._leader.pid
            self._tell("started", self._leader.pid)
        finally:
            for fd in fds:
                os.close(fd)

    def _reap(self) -> bool:
        """Collect the dead, and say whether anything is left."""
        try:
            while (dead := os.waitpid(-1, os.WNOHANG))[0]:
                if self._leader and dead[0] == self._leader.pid:
                    self._leader.returncode = os.waitstatus_to_exitcode(dead[1])
                    self._tell("exited", self._leader.returncode)
                    self._leader = None
        except ChildProcessError:
            if self._group and not _signal_group(self._group, 0):
                self._group = None
            return self._group is not None
        return True

    def _end(self, grace: float) -> bool:
        """Ask, then force after `grace` seconds. Each death may hand us more orphans, so go on until none is left."""
        force_at = time.monotonic() + grace
        asked: set[int] = set()
        while self._reap():
            now = time.monotonic()
            if now > force_at + KILL_DEADLINE:
                return False
            for group in {self._group} if self._group else _groups_of_children():
                if now >= force_at:
                    _signal_group(group, signal.SIGKILL)
                elif group not in asked:
                    asked.add(group)
                    _signal_group(group, signal.SIGTERM)
            if select.select([self._woken], [], [], _POLL)[0]:
                os.read(self._woken, 4096)
        return True

    def _tell(self, *message: object) -> None:
        try:
            send(self._channel, message)
        except ConnectionError:
            return  # pytest is gone, which the next read finds out


def system_call(number: int, *arguments: int | bytes | None) -> int:
    """A Linux call that Python has no function for. Raises OSError."""
    import ctypes

    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in (number, *arguments)]
    result: int = ctypes.CDLL(None, use_errno=True).syscall(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def report_calls(seccomp_call: int, program: bytes) -> int:
    """Put this thread and its future children under a seccomp filter. Gives the descriptor that hears of calls."""
    import ctypes
    import struct

    _give_up_new_privileges()
    steps = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(steps))
    return system_call(seccomp_call, _SECCOMP_SET_MODE_FILTER, _SECCOMP_NEW_LISTENER | _SECCOMP_WAIT_KILLABLE, header)


def _confine(ruleset: int, to_watcher: int, call_filter: tuple[int, bytes] | None) -> None:
    _give_up_new_privileges()
    system_call(_LANDLOCK_RESTRICT_SELF, ruleset, 0)
    if call_filter:
        with socket.socket(fileno=to_watcher) as channel:
            socket.send_fds(channel, [b"."], [report_calls(*call_filter)])


def _give_up_new_privileges() -> None:
    """Landlock and seccomp both ask for this. It also keeps a real `sudo` from working."""
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def _adopt_orphans() -> bool:
    if sys.platform != "linux":
        return False
    import ctypes

    return bool(ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0)


def _groups_of_children() -> set[int]:
    me = os.getpid()
    try:
        with open(f"/proc/{me}/task/{me}/children") as listing:
            children = [int(pid) for pid in listing.read().split()]
    except FileNotFoundError:  # a kernel built without CONFIG_PROC_CHILDREN
        children = [int(name) for name in os.listdir("/proc") if name.isdigit() and _is_child(int(name))]
    return {os.getpgid(pid) for pid in children}


def _is_child(pid: int) -> bool:
    try:
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _signal_group(group: int, number: int) -> bool:
    try:
        os.killpg(group, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


if __name__ == "__main__":
    _Keeper(socket.socket(fileno=0)).serve()
    os._exit(0)
