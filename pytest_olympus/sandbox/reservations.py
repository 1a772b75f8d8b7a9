"""Claims on named resources, across workers and runs. The system frees a dead holder's lock; time alone never does."""

from __future__ import annotations

import hashlib
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pytest_olympus.errors import HarnessError, PackFault
from pytest_olympus.sandbox.clock import waiting

DEFAULT_TIMEOUT = 100.0
_POLL = 0.01


@contextmanager
def hold(locks: Sequence[Path], what: str, timeout: float = DEFAULT_TIMEOUT) -> Iterator[int]:
    """Hold one of the lock files, and give its index. Raises HarnessError if none comes free in time."""
    from filelock import FileLock, Timeout

    candidates = [FileLock(path, blocking=False, thread_local=False) for path in locks]
    deadline = time.monotonic() + timeout

    def take(held: ExitStack) -> int:
        while True:
            for index, lock in enumerate(candidates):
                try:
                    held.enter_context(lock)
                except Timeout:
                    continue
                return index
            if time.monotonic() >= deadline:
                raise HarnessError(f"another test or run still held {what} after {timeout:g} s")
            time.sleep(_POLL)

    with ExitStack() as held:
        with waiting():
            index = take(held)
        yield index


@contextmanager
def reserve(name: str, slots: int = 1, timeout: float = DEFAULT_TIMEOUT) -> Iterator[int]:
    """Claim one of the `slots` of the resource `name` among this user's runs, and give its number, from 0."""
    if slots < 1:
        raise PackFault(f"the resource {name!r} needs at least one slot, not {slots}")
    folder = Path(tempfile.gettempdir(), f"pytest-olympus-locks-{os.getuid() if os.name == 'posix' else 'user'}")
    folder.mkdir(mode=0o700, exist_ok=True)
    stem = hashlib.sha256(name.encode()).hexdigest()[:32]
    with hold([folder / f"{stem}.{slot}" for slot in range(slots)], f"the resource {name!r}", timeout) as slot:
        yield slot
