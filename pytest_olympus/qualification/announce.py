"""Tells the terminal, and GitHub Actions if that is where the run is, how the run ended."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from _pytest._io.terminalwriter import TerminalWriter

from pytest_olympus.evidence import bundle
from pytest_olympus.evidence.record import Record
from pytest_olympus.evidence.views.annotations import render as annotate
from pytest_olympus.evidence.views.terminal import Terminal
from pytest_olympus.pack.config.setup import Setup, relative_name
from pytest_olympus.qualification.handover import Request


def announce(record: Record, request: Request, setup: Setup, folder: Path, notes: dict[str, str]) -> None:
    if os.environ.get("GITHUB_ACTIONS") == "true":
        print(annotate(record, record.source.folder), end="")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(summary, "ab") as file:
                file.write((folder / bundle.SUMMARY).read_bytes())
        except OSError as error:
            print(f"GITHUB_STEP_SUMMARY cannot be written: {error.strerror}")
    writer = TerminalWriter(sys.stdout)
    if request.colour != "auto":
        writer.hasmarkup = request.colour == "yes"
    view = Terminal(record, setup.source, _rerun(request), notes, shutil.get_terminal_size().columns, request.verbosity)
    for text, style in view.lines(_shown(folder / bundle.PAGE, request.cwd)):
        writer.line(text, **dict.fromkeys(style, True))
    writer.flush()


def _rerun(request: Request) -> list[str]:
    paths = {"source": request.source, "config": request.config}
    options = [f"--olympus-{name}={_shown(path, request.cwd)}" for name, path in paths.items() if path]
    return ["pytest", *options, *([f"--olympus-ref={request.ref}"] if request.ref else [])]


def _shown(path: Path, cwd: Path) -> str:
    return relative_name(path, cwd) if path.is_relative_to(cwd) else str(path)
