"""Turns a confinement into a Landlock ruleset. See https://docs.kernel.org/userspace-api/landlock.html."""

from __future__ import annotations

import os
import stat
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from pytest_olympus.sandbox.confinement.policy import DEVICES, Confinement
from pytest_olympus.sandbox.processes.keeper import system_call

# The first version forbids every move from one folder to another.
OLDEST_USABLE = 2

_CREATE_RULESET, _ADD_RULE = 444, 445
_ASK_VERSION = _PATH_BENEATH = 1
_WRITE_FILE, _READ_FILE, _TRUNCATE = 1 << 1, 1 << 2, 1 << 14
# Bits 4 to 13: removing, making each kind of entry, and moving between folders.
_CHANGE_ENTRIES = (1 << 14) - (1 << 4)


@cache
def version() -> int:
    """0 where the kernel lacks Landlock, or a container withholds it."""
    try:
        return system_call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def ruleset(confinement: Confinement) -> int:
    """A descriptor, which the caller closes. A rule can only allow, so all of each `shared` folder is allowed."""
    write = _WRITE_FILE | _CHANGE_ENTRIES
    if version() >= 3:
        write |= _TRUNCATE
    read = _READ_FILE if confinement.hidden else 0
    handled = struct.pack("Q", write | read)
    rules: int = system_call(_CREATE_RULESET, handled, len(handled), 0)
    try:
        for path in confinement.writable:
            _allow(rules, path, write | read)
        for path in (*confinement.shared, *map(Path, DEVICES)):
            _allow(rules, path, write)
        if read:
            for path in (*_all_but(Path("/"), confinement.hidden), *confinement.readable):
                _allow(rules, path, read)
    except BaseException:
        os.close(rules)
        raise
    return rules


def _all_but(path: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """The fewest paths that cover all that is in `path` now, and nothing of `hidden`."""
    if path in hidden:
        return
    if not any(each.is_relative_to(path) for each in hidden):
        yield path
        return
    with suppress(OSError):
        for entry in path.iterdir():
            yield from _all_but(entry, hidden)


def _allow(rules: int, path: Path, rights: int) -> None:
    try:
        place = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    except (FileNotFoundError, PermissionError):
        return
    try:
        if not stat.S_ISDIR(os.fstat(place).st_mode):
            rights &= ~_CHANGE_ENTRIES
        system_call(_ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", rights, place), 0)
    finally:
        os.close(place)
