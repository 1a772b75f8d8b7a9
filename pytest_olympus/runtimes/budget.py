"""The tokens that one run may spend. The count lies in a file, so that all of the run's workers share it."""

from __future__ import annotations

from pathlib import Path

from filelock import FileLock

from pytest_olympus.errors import NotRun


class BudgetSpent(NotRun):
    """No further request may start."""


class Budget:
    def __init__(self, limit: int, folder: Path) -> None:
        self.limit = limit
        self._file = folder / "tokens-spent"
        self._lock = FileLock(folder / "tokens-spent.lock")

    @property
    def spent(self) -> int:
        with self._lock:
            return int(self._file.read_text("ascii")) if self._file.exists() else 0

    def require_some(self) -> int:
        """What is left. Raises BudgetSpent if that is nothing."""
        left = self.limit - self.spent
        if left <= 0:
            raise BudgetSpent(f"the budget of {self.limit:,} tokens is spent; raise `live.max_tokens`, or run again")
        return left

    def begin_request(self, estimate: int) -> int:
        """Charge a request before it starts, so that others see it while it runs. Gives what was left before it."""
        with self._lock:
            left = self.require_some()
            self.charge(estimate)
        return left

    def charge(self, tokens: int) -> None:
        """A negative number gives back what an estimate took too much."""
        with self._lock:
            draft = self._file.with_suffix(".new")
            draft.write_text(str(self.spent + tokens), "ascii")
            draft.replace(self._file)
