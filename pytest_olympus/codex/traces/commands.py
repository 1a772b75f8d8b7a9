"""Tells the commands that only read files. Codex has no tool for reading, so every role uses the shell for it."""

from __future__ import annotations

import re

_WORD = r"""(?:[\w./*,:=+@%~-]|'[^']*+'|"[^"$`\\]*+")++"""
_READER = rf"(?:(?:cat|grep|head|ls|nl|pwd|rg|tail|wc)(?: ++{_WORD})*+|sed -n '?[\d,]++p'?(?: ++(?![-'\"]){_WORD})*+)"
_READERS = re.compile(rf"{_READER}(?: *+(?:\|\|?|&&|;) *+{_READER})*+")
_RUNS_A_PROGRAM = re.compile(r"--pre|--hostname-bin")


def only_reads(command: str) -> bool:
    """True of plain reading programs joined by pipes or in a row. What is not known to be harmless is not."""
    return _READERS.fullmatch(command.strip()) is not None and not _RUNS_A_PROGRAM.search(command)
