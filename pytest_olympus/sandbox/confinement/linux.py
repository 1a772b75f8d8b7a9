"""Confinement on Linux: Landlock enforces it, and a watcher names what is refused."""

from __future__ import annotations

import os
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from pytest_olympus.errors import HarnessError
from pytest_olympus.sandbox.confinement import landlock, seccomp
from pytest_olympus.sandbox.confinement.launch import Launch
from pytest_olympus.sandbox.confinement.policy import Confinement, is_within
from pytest_olympus.sandbox.confinement.watcher import Watcher
from pytest_olympus.sandbox.processes import keeper


def can_confine() -> bool:
    return landlock.version() >= landlock.OLDEST_USABLE


@cache
def watchable_machine() -> seccomp.Machine | None:
    """None if no watcher can work here, as under an emulator or in a container that has a listener of its own."""
    machine = seccomp.MACHINES.get(os.uname().machine)
    if machine is None or not _may_read_childrens_memory():
        return None
    # A filter binds only the thread that takes it on.
    with ThreadPoolExecutor(1) as trial:
        try:
            os.close(
                trial.submit(keeper.report_calls, machine.seccomp_call, seccomp.reporting_filter(machine)).result()
            )
        except OSError:
            return None
    return machine


@contextmanager
def launching(confinement: Confinement) -> Iterator[Launch]:
    machine = watchable_machine()
    if machine is None:
        confinement = _without_protected(confinement)
    try:
        rules = landlock.ruleset(confinement)
    except OSError as error:
        raise HarnessError(f"Landlock refused the rules for a command: {error}") from None
    ours, theirs = socket.socketpair()
    with ours, theirs, os.fdopen(rules, "rb", buffering=0):
        launch = Launch(descriptors=(rules, theirs.fileno()))
        if machine:
            launch.call_filter = (machine.seccomp_call, seccomp.reporting_filter(machine))
        yield launch
        if machine:
            _, (listener,), _, _ = socket.recv_fds(ours, 1, 1)
            os.set_inheritable(listener, False)
            launch.refused = Watcher(listener, machine, confinement).refused


def _without_protected(confinement: Confinement) -> Confinement:
    """Landlock alone allows all of a folder or none. So a temp folder that holds the user's work stays shut."""
    shared = []
    for folder in confinement.shared:
        if not any(is_within(path, [folder]) for path in confinement.protected):
            shared.append(folder)
    return replace(confinement, shared=tuple(shared))


def _may_read_childrens_memory() -> bool:
    with suppress(OSError):
        return int(Path("/proc/sys/kernel/yama/ptrace_scope").read_text("ascii")) < 2
    return True
