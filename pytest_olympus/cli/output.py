"""How the commands print what may hold a user's text."""

from __future__ import annotations

from collections.abc import Iterable

from pytest_olympus.redaction import redact
from pytest_olympus.terminal_text import one_line


def show(lines: Iterable[str]) -> None:
    """Print each as one line, whatever a name in it holds, and without secrets."""
    for line in lines:
        print(one_line(redact(line)))
