"""Tells the terminal, and GitHub Actions if that is where the run is, how the run ended."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from pytest_olympus.evidence import bundle
from pytest_olympus.evidence.record import Record
from pytest_olympus.evidence.views.annotations import render as annotate
from pytest_olympus.evidence.views.terminal import Notes, Terminal
from pytest_olympus.pack.config.setup import Setup, relative_name
from pytest_olympus.qualification import internals
from pytest_olympus.qualification.selection.profiles import is_live
from pytest_olympus.qualification.startup.request import Request


def announce(record: Record, request: Request, setup: Setup, folder: Path, notes: Notes) -> None:
    if os.environ.get("GITHUB_ACTIONS") == "true":
        # The runner reads UTF-8, but on Windows Python would write a pipe in the system's code page.
        sys.stdout.flush()
        sys.stdout.buffer.write(annotate(record, record.source.folder).encode(errors="backslashreplace"))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(summary, "ab") as file:
                file.write((folder / bundle.SUMMARY).read_bytes())
        except OSError as error:
            print(f"GITHUB_STEP_SUMMARY cannot be written: {error.strerror}")
    writer = internals.terminal_writer()
    if request.colour != "auto":
        writer.hasmarkup = request.colour == "yes"
    rerun = _rerun(request, record.scope.profile, setup)
    width = shutil.get_terminal_size().columns
    view = Terminal(record, setup.source, rerun, notes, width, request.verbosity)
    for text, style in view.lines(_shown(folder / bundle.PAGE, request.cwd)):
        writer.line(text, **dict.fromkeys(style, True))
    writer.flush()


def _rerun(request: Request, profile: str | None, setup: Setup) -> list[str]:
    paths = {"--config-file": request.ini, "--olympus-source": request.source, "--olympus-config": request.config}
    options = [f"{option}={_shown(path, request.cwd)}" for option, path in paths.items() if path]
    if request.ref:
        options.append(f"--olympus-ref={request.ref}")
    if profile == "FAST" and setup.config.is_generated:  # any other run would build the pack first
        options.append("--olympus-profile=FAST")
    if is_live(profile, setup):
        options.append("--olympus-profile=LIVE")
    return [_this_pytest(), *options]


def _this_pytest() -> str:
    """In an environment that is not activated, a bare `pytest` is missing, or lacks the plugin."""
    own, found = shutil.which("pytest", path=sysconfig.get_path("scripts")), shutil.which("pytest")
    return "pytest" if own is None or (found and os.path.samefile(own, found)) else own


def _shown(path: Path, cwd: Path) -> str:
    return relative_name(path, cwd) if path.is_relative_to(cwd) else str(path)
