"""What a Codex thread ran on, and the tokens that it used."""

from __future__ import annotations

from pytest_olympus.codex.traces.rows import Body, Context, Notice, Payload, UsageRecord
from pytest_olympus.traces.model import Settings, Usage


class Meter:
    """Follows a thread's rows in order.

    Codex 0.177 writes a record of each reply's tokens. Older releases have only the running count, which they repeat.
    """

    def __init__(self, thread: str) -> None:
        self._thread = thread
        self._settings: list[Settings] = []
        self._recorded: list[Usage] = []
        self._counted: list[Usage] = []
        self._uncounted: list[Usage] = []
        self._total = 0
        self._context: Context | None = None
        self._tier: str | None = None
        self._awaits_count = False

    @property
    def settings(self) -> list[Settings]:
        self._note_settings()
        return self._settings

    @property
    def usage(self) -> list[Usage]:
        return [*(self._recorded or self._counted), *self._uncounted]

    def read(self, at: int, row: Body, *, own: bool) -> None:
        """A row is not the thread's `own` if a fork copied it from its parent."""
        if isinstance(row, Notice) and row.info:
            total = row.info.total_token_usage.total
            if own and total != self._total:
                self._count(self._counted, at, row.info.last_token_usage.total)
            self._total = total
        elif own:
            self._read_own(at, row)

    def _read_own(self, at: int, row: Body) -> None:
        match row:
            case Context():
                self._context = row
            case Notice(type="thread_settings_applied") if row.thread_settings:
                self._tier = row.thread_settings.service_tier or "default"
            case UsageRecord():
                self._count(self._recorded, at, row.usage.total)
            case Payload() if row.role == "assistant" or row.type.endswith("_call"):
                self._note_settings()
                self._awaits_count = True
            case Notice(type="task_complete" | "turn_aborted"):
                self._note_settings()
                self._context = None
                if self._awaits_count or row.type == "turn_aborted":
                    self._uncounted.append(Usage(self._thread, at))
                self._awaits_count = False

    def _count(self, entries: list[Usage], at: int, tokens: int) -> None:
        entries.append(Usage(self._thread, at, tokens or None))
        self._awaits_count = False

    def _note_settings(self) -> None:
        """A turn's tier is written after its context, so the two are known together only once the model replies."""
        if self._context:
            settings = Settings(model=self._context.model, effort=self._context.effort, tier=self._tier)
            if settings not in self._settings:
                self._settings.append(settings)
