"""Folders that are filled once in a run, by whichever worker needs them first."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path

from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.sandbox import history
from pytest_olympus.sandbox.folders import remove_folder
from pytest_olympus.sandbox.reservations import DEFAULT_TIMEOUT, hold


def once(scratch: Path, what: str, make: Callable[[Path], None], patience: float = 0) -> Path:
    """A folder that `make` has filled, here or in another worker. A PackFault or a NotRun is kept for all."""
    kind = what.partition(" ")[0]
    folder = scratch / f"{kind}-{hashlib.sha256(ascii(what).encode()).hexdigest()[:12]}"
    outcome = folder.with_suffix(".outcome")
    scratch.mkdir(parents=True, exist_ok=True)
    with hold([folder.with_suffix(".lock")], f"the {kind} folder", DEFAULT_TIMEOUT + patience):
        if not outcome.exists():
            remove_folder(folder)
            folder.mkdir()
            failure = ""
            try:
                make(folder)
            except (PackFault, NotRun) as error:
                failure = f"{'NOT RUN' if isinstance(error, NotRun) else 'FAIL'}:{error}"
            outcome.write_text(failure, "utf-8", "backslashreplace")
        status, _, message = outcome.read_text("utf-8").partition(":")
    if status == "NOT RUN":
        raise NotRun(message)
    if status == "FAIL":
        raise PackFault(message)
    return folder


def checkout_of(source: Path, ref: str, scratch: Path) -> Path:
    """The source as it was at `ref`, for reading only."""
    commit = history.resolve(source, ref)

    def clone(folder: Path) -> None:
        cloned = history.clone(source, commit, folder / "clone")
        (folder / "source").write_text(str(cloned), "utf-8")

    return Path((once(scratch, f"release {source} {commit}", clone) / "source").read_text("utf-8"))
