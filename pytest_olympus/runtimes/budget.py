"""The tokens that one run may spend. The count lies in a file, so that all of the run's workers share it.

A request is charged beforehand for an estimate of its input and for its longest reply. If that does not fit, it waits
for the requests under way, and then takes what is left. The provider's count replaces the charge, and a reply that is
lost or has no count keeps it. So only input that is denser than the estimate can exceed the budget.
"""

from __future__ import annotations

import os
from pathlib import Path

import msgspec
import psutil
from filelock import FileLock

from pytest_olympus.errors import NotRun
from pytest_olympus.pack.config.live import FEWEST_OUTPUT_TOKENS


class BudgetSpent(NotRun):
    """No further request may start."""


class _Account(msgspec.Struct):
    """`reserved` has, by process, the part of `charged` that is set aside for requests under way."""

    charged: int = 0
    reserved: dict[int, int] = {}

    @property
    def may_come_back(self) -> int:
        return sum(tokens for process, tokens in self.reserved.items() if psutil.pid_exists(process))


class Budget:
    """A request is charged the most that it can cost before it starts, so that those under way cannot overspend."""

    def __init__(self, limit: int, folder: Path) -> None:
        self.limit = limit
        self._file = folder / "tokens-spent"
        self._lock = FileLock(folder / "tokens-spent.lock")

    @property
    def spent(self) -> int:
        return self._read().charged

    def require_some(self) -> None:
        account = self._read()
        if account.charged - account.may_come_back >= self.limit:
            raise self._refusal()

    def reserve(self, input_tokens: int, output_tokens: int) -> int | None:
        """How many of the output tokens the request may have. None if it must wait for another request to end."""
        with self._lock:
            account = self._read()
            granted = min(output_tokens, self.limit - account.charged - input_tokens)
            if granted < output_tokens and account.may_come_back:
                return None
            if granted < FEWEST_OUTPUT_TOKENS:
                raise self._refusal()
            self._change(charged=input_tokens + granted, reserved=input_tokens + granted)
        return granted

    def settle(self, reserved: int, used: int) -> None:
        self._change(charged=used - reserved, reserved=-reserved)

    def _refusal(self) -> BudgetSpent:
        return BudgetSpent(
            f"the budget of {self.limit:,} tokens is spent, or has too little left for the next request; "
            "raise `live.max_tokens`, or run again"
        )

    def _read(self) -> _Account:
        with self._lock:
            if not self._file.exists():
                return _Account()
            return msgspec.json.decode(self._file.read_bytes(), type=_Account)

    def _change(self, *, charged: int, reserved: int) -> None:
        with self._lock:
            account = self._read()
            account.charged += charged
            account.reserved[os.getpid()] = account.reserved.get(os.getpid(), 0) + reserved
            draft = self._file.with_suffix(".new")
            draft.write_bytes(msgspec.json.encode(account))
            draft.replace(self._file)
