"""Keeps users' text from acting on a terminal."""

from __future__ import annotations

import re

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub's runner obeys a line that starts with `::`, and `##[` anywhere.
_WORKFLOW_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(#)(?=#\[)", re.MULTILINE)


def printable(text: str) -> str:
    """`text` without colours, and with control characters spelt out. Tabs and line ends stay."""
    plain = _COLOUR.sub("", text).replace("\r\n", "\n")
    spelt = _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), plain)
    return _WORKFLOW_COMMAND.sub(r"\g<0> ", spelt)


def one_line(text: str) -> str:
    """`printable`, with line ends spelt out too."""
    return printable(text).replace("\n", r"\n")


def hanging(text: str) -> str:
    """`printable`, with every line after the first indented, so that none can pass for a line of ours."""
    return re.sub(r"\n(?=.)", "\n  ", printable(text))
