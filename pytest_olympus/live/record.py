"""What is known of one trial, and the store that keeps it from being paid for twice."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from pytest_olympus.errors import NotRun
from pytest_olympus.evidence.fingerprint import digest_of
from pytest_olympus.live.cases import NamedCase
from pytest_olympus.pack.config.live import Live
from pytest_olympus.redaction import redact_bytes
from pytest_olympus.runtimes.relay import Tokens
from pytest_olympus.traces.model import Family

Ending = Literal["finished", "settled", "max_calls", "timeout"]
"""Whether the family ended by itself, was stopped once its outcome was plain, or met one of the case's limits."""


class Trial(msgspec.Struct):
    """`tokens` is by agent. `then_failure` says how the case's `then` command failed, if it did.

    `seconds` leaves out `paused`, for which requests waited on a rate limit or on the budget.
    """

    family: Family
    ending: Ending
    skills: list[str]
    unseen_skills: list[str]
    tokens: dict[str, Tokens]
    seconds: float
    host: str
    models: list[str]
    runtime_version: str
    started: str
    then_failure: str | None = None
    paused: float = 0

    @property
    def total_tokens(self) -> int:
        return sum(tokens.total for tokens in self.tokens.values())


class TrialStore:
    """The trials of one case, on one state of the pack, with one model. Failed ones are kept like any other.

    What a case expects is no part of the key, since a kept trial is judged again in every run.
    """

    def __init__(self, top: Path, named: NamedCase, runtime: str, pack_digest: str, settings: Live) -> None:
        case = named.case
        asked = (case.prompt, case.agent, case.command, case.files, case.approve, case.answers, case.then)
        conditions = (settings.url, settings.model, settings.models, settings.readable, case.max_calls)
        self._top = top
        self.folder = top / "live" / digest_of(named.name, runtime, asked, conditions, pack_digest)[:32]

    def get(self, number: int) -> Trial | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((self.folder / f"{number}.json").read_bytes(), type=Trial)
        return None

    def prepare(self) -> None:
        """Raise NotRun before anything is paid for that could not be kept."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not (self._top / ".gitignore").exists():
                (self._top / ".gitignore").write_text("*\n")
        except OSError as error:
            raise NotRun(f"trials cannot be kept in {self._top}: {error.strerror}") from None

    def put(self, number: int, trial: Trial) -> None:
        draft = self.folder / f"{number}.{os.getpid()}.new"
        draft.write_bytes(redact_bytes(msgspec.json.encode(trial)))
        draft.replace(self.folder / f"{number}.json")
