"""Finds the cases that olympus.yaml's `traces` key names. Collection needs only this, so it imports no reader."""

from __future__ import annotations

from pathlib import Path

from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.config.setup import Setup

SUFFIXES = (".yaml", ".yml")


def find_cases(setup: Setup) -> dict[str, Path]:
    return case_files(setup.base, listed(setup.config.traces))


def case_files(base: Path, entries: list[str]) -> dict[str, Path]:
    """By id: the whole path or, if the only entry is a folder, the path below it without its suffix.

    An entry with no case stands for itself, and fails.
    """
    found: dict[str, Path] = {}
    for entry in entries:
        top = base / entry
        files = sorted(file for file in top.rglob("*") if file.suffix in SUFFIXES) if top.is_dir() else []
        for file in files or [top]:
            whole = (Path(entry) / file.relative_to(top)).as_posix()
            name = whole
            if files and len(entries) == 1:
                name = file.relative_to(top).with_suffix("").as_posix()
            found[whole if name in found else name] = file
    return found
