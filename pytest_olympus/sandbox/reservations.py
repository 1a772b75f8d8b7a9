"""Claims on named resources, across workers and runs. The system frees a dead holder's lock; time alone never does."""

from __future__ import annotations

import hashlib
import os
import sys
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
    """Claim the resource `name` among this user's runs, alone or as one of `slots`, and give the slot, from 0."""
    if slots < 1:
        raise PackFault(f"the resource {name!r} needs at least one slot, not {slots}")
    folder, stem, what = _lock_folder(), hashlib.sha256(name.encode()).hexdigest()[:32], f"the resource {name!r}"
    with ExitStack() as claim:
        # Everyone enters through the gate. Whoever wants to be alone keeps it shut, and waits for the rest to leave.
        with ExitStack() as gate:
            gate.enter_context(hold([folder / f"{stem}.gate"], what, timeout))
            if slots > 1:
                slot = claim.enter_context(hold([folder / f"{stem}.slot{n}" for n in range(slots)], what, timeout))
            else:
                slot = 0
                for taken in folder.glob(f"{stem}.slot*"):
                    gate.enter_context(hold([taken], what, timeout))
                claim.enter_context(gate.pop_all())
        yield slot


def _lock_folder() -> Path:
    if sys.platform == "win32":
        folder = Path(tempfile.gettempdir(), "pytest-olympus-locks")
    else:  # not TMPDIR, which two runs that compete for a resource may have set differently
        folder = Path(f"/tmp/pytest-olympus-locks-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
