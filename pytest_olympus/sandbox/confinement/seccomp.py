"""The Linux system calls that change a path, and a filter that reports them. See seccomp_unotify(2)."""

from __future__ import annotations

import errno
import os
import struct
from typing import Literal, NamedTuple

Effect = Literal["opens", "makes", "removes", "replaces", "alters"]

WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


class Operand(NamedTuple):
    """What a call does to one path. The numbers are places among the call's arguments.

    `path` is relative to the descriptor `folder`. With no path, the call acts on that descriptor's own file.
    """

    effect: Effect
    path: int | None
    folder: int | None = None
    flags: int | None = None


class _Call(NamedTuple):
    x86_64: int
    aarch64: int | None
    operands: list[Operand]


_CALLS = {
    "open": _Call(2, None, [Operand("opens", 0, flags=1)]),
    "openat": _Call(257, 56, [Operand("opens", 1, 0, flags=2)]),
    "creat": _Call(85, None, [Operand("opens", 0)]),
    "mkdir": _Call(83, None, [Operand("makes", 0)]),
    "mkdirat": _Call(258, 34, [Operand("makes", 1, 0)]),
    "mknod": _Call(133, None, [Operand("makes", 0)]),
    "mknodat": _Call(259, 33, [Operand("makes", 1, 0)]),
    "link": _Call(86, None, [Operand("makes", 1)]),
    "linkat": _Call(265, 37, [Operand("makes", 3, 2)]),
    "symlink": _Call(88, None, [Operand("makes", 1)]),
    "symlinkat": _Call(266, 36, [Operand("makes", 2, 1)]),
    "rmdir": _Call(84, None, [Operand("removes", 0)]),
    "unlink": _Call(87, None, [Operand("removes", 0)]),
    "unlinkat": _Call(263, 35, [Operand("removes", 1, 0)]),
    "rename": _Call(82, None, [Operand("removes", 0), Operand("replaces", 1)]),
    "renameat": _Call(264, 38, [Operand("removes", 1, 0), Operand("replaces", 3, 2)]),
    "renameat2": _Call(316, 276, [Operand("removes", 1, 0), Operand("replaces", 3, 2)]),
    "truncate": _Call(76, 45, [Operand("alters", 0)]),
    "chmod": _Call(90, None, [Operand("alters", 0)]),
    "fchmod": _Call(91, 52, [Operand("alters", None, 0)]),
    "fchmodat": _Call(268, 53, [Operand("alters", 1, 0)]),
    "fchmodat2": _Call(452, 452, [Operand("alters", 1, 0, flags=3)]),
    "chown": _Call(92, None, [Operand("alters", 0)]),
    "fchown": _Call(93, 55, [Operand("alters", None, 0)]),
    "fchownat": _Call(260, 54, [Operand("alters", 1, 0, flags=4)]),
    "utimensat": _Call(280, 88, [Operand("alters", 1, 0, flags=3)]),
}
# io_uring_setup and openat2 would write unseen. Programs fall back to the calls above on a kernel that lacks them.
_WITHHELD = (425, 437)


class Machine(NamedTuple):
    name: str
    audit_arch: int
    seccomp_call: int

    def operands(self) -> dict[int, list[Operand]]:
        """By the number of the call."""
        found = {}
        for call in _CALLS.values():
            if (number := getattr(call, self.name)) is not None:
                found[number] = call.operands
        return found


MACHINES = {"x86_64": Machine("x86_64", 0xC000003E, 317), "aarch64": Machine("aarch64", 0xC00000B7, 277)}

_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _REPORT, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_NUMBER_AT, _ARCH_AT, _ARGUMENTS_AT = 0, 4, 16


def reporting_filter(machine: Machine) -> bytes:
    """A BPF program. A file that is opened only for reading is not reported, so reading costs nothing."""
    allow, report = _step(_RETURN, _ALLOW), _step(_RETURN, _REPORT)
    steps = [_step(_LOAD, _ARCH_AT), _step(_IF_EQUAL, machine.audit_arch, skip_if_so=1), allow]
    steps.append(_step(_LOAD, _NUMBER_AT))
    for number in _WITHHELD:
        steps += [_step(_IF_EQUAL, number, skip_if_not=1), _step(_RETURN, _FAIL | errno.ENOSYS)]
    for number, (operand, *_) in machine.operands().items():
        answer = [report]
        if operand.effect == "opens" and operand.flags is not None:
            load_flags = _step(_LOAD, _ARGUMENTS_AT + 8 * operand.flags)
            answer = [load_flags, _step(_IF_ANY_BIT, WRITING_FLAGS, skip_if_not=1), report, allow]
        steps += [_step(_IF_EQUAL, number, skip_if_not=len(answer)), *answer]
    return b"".join([*steps, allow])


def _step(code: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, value)
