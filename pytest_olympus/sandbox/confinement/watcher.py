"""Looks at each write of a confined command before Linux carries it out.

Landlock tells nobody what it refused, cannot leave a part out of a folder that it allows, and ignores modes and
owners. The watcher makes up for all three. A program that means to can mislead it, but cannot get past Landlock.
"""

from __future__ import annotations

import ctypes
import errno
import fcntl
import os
import select
import struct
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pytest_olympus.sandbox.confinement.policy import Confinement, is_within
from pytest_olympus.sandbox.confinement.seccomp import Machine, Operand
from pytest_olympus.sandbox.folders import is_work_folder

MOST_REFUSALS = 100

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_REQUEST, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_CARRY_ON = 1
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_LONGEST_PATH = 4096


class Watcher:
    """Takes over `listener`, and answers on it until the command and all that it started have ended."""

    def __init__(self, listener: int, machine: Machine, confinement: Confinement) -> None:
        self.refused: list[str] = []
        self._operands = machine.operands()
        self._confinement = confinement
        self._inside = tuple(f"{folder}/" for folder in confinement.writable)
        self._own_temp_entries: set[Path] = set()
        threading.Thread(target=self._serve, args=(listener,), name="olympus-watcher", daemon=True).start()

    def _serve(self, listener: int) -> None:
        events = select.poll()
        events.register(listener, select.POLLIN)
        try:
            while not events.poll()[0][1] & select.POLLHUP:
                with suppress(FileNotFoundError, InterruptedError):  # a signal took the caller away
                    self._answer(listener)
        finally:
            os.close(listener)

    def _answer(self, listener: int) -> None:
        request = bytearray(_REQUEST.size)
        fcntl.ioctl(listener, _RECEIVE, request)
        ticket, pid, _, number, _, _, *arguments = _REQUEST.unpack(request)
        response = _RESPONSE.pack(ticket, 0, 0, _CARRY_ON)
        for operand in self._operands[number]:
            try:
                path = _changed_path(pid, operand, arguments)
            except (OSError, OverflowError):  # the caller or a link is gone, or an argument is no address
                continue
            if path and not self._allows(path):
                response = _RESPONSE.pack(ticket, 0, -errno.EACCES, 0)
                if path not in self.refused and len(self.refused) < MOST_REFUSALS:
                    self.refused.append(path)
        fcntl.ioctl(listener, _SEND, response)

    def _allows(self, name: str) -> bool:
        if f"{name}/".startswith(self._inside):
            return True
        path, confinement = Path(name), self._confinement
        if is_within(path, confinement.protected):
            return False
        for temp in confinement.shared:
            if path == temp:  # a file with no name, by O_TMPFILE
                return True
            if path.is_relative_to(temp):
                return self._allows_temp_entry(temp / path.relative_to(temp).parts[0])
        return False

    def _allows_temp_entry(self, entry: Path) -> bool:
        if not os.path.lexists(entry):
            self._own_temp_entries.add(entry)
        return entry in self._own_temp_entries or not is_work_folder(entry)


def _changed_path(pid: int, operand: Operand, arguments: Sequence[int]) -> str | None:
    """None if the call would change nothing anyway, as when `mkdir -p` meets a folder."""
    named = _named_path(pid, operand, arguments)
    if _is_special(named) or not os.path.isabs(named):
        return None
    folder, name = os.path.split(named.rstrip("/"))
    if _follows_links(operand, arguments) or name in ("", ".", ".."):
        path = os.path.realpath(named)
    else:
        path = os.path.join(os.path.realpath(folder), name)
    if _is_special(path):
        return None
    if os.path.lexists(path):
        return None if operand.effect == "makes" else path
    if _may_create(operand, arguments) and os.path.isdir(os.path.dirname(path)):
        return path
    return None


def _is_special(path: str) -> bool:
    """What /dev/stdout and /proc/self lead to depends on who asks, so these are left to Landlock."""
    return path.startswith(("/dev/", "/proc/", "/sys/")) and not path.startswith("/dev/shm/")


def _named_path(pid: int, operand: Operand, arguments: Sequence[int]) -> str:
    name = ""
    if operand.path is not None and arguments[operand.path]:  # futimens(3) is utimensat(2) with a null path
        name = _text_at(pid, arguments[operand.path])
    if os.path.isabs(name):
        return name
    start = "cwd"
    if operand.folder is not None and (descriptor := ctypes.c_int(arguments[operand.folder]).value) != _AT_FDCWD:
        start = f"fd/{descriptor}"
    return os.path.join(os.readlink(f"/proc/{pid}/{start}"), name)


def _text_at(pid: int, address: int) -> str:
    memory = os.open(f"/proc/{pid}/mem", os.O_RDONLY)
    try:
        return os.fsdecode(os.pread(memory, _LONGEST_PATH, address).partition(b"\0")[0])
    finally:
        os.close(memory)


def _follows_links(operand: Operand, arguments: Sequence[int]) -> bool:
    flags = 0 if operand.flags is None else arguments[operand.flags]
    if operand.effect == "opens":
        return not flags & (os.O_NOFOLLOW | os.O_EXCL)
    return operand.effect == "alters" and not flags & _AT_SYMLINK_NOFOLLOW


def _may_create(operand: Operand, arguments: Sequence[int]) -> bool:
    if operand.effect == "opens":
        return operand.flags is None or bool(arguments[operand.flags] & os.O_CREAT)
    return operand.effect in ("makes", "replaces")
