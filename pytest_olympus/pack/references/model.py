"""The parts of a pack that are text for the model, and what each refers to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Code, Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.pack.files import PackFile

PartKind = Literal["agent", "command", "skill", "instructions"]
MAX_WARNINGS = 20
"""Of one kind in one part. Finding the line of each reads the whole file."""


@dataclass(frozen=True)
class Part:
    """`text` is what the model gets, and `source` is the file that declares it."""

    kind: PartKind
    name: str
    source: PackFile
    text: str

    def line_around(self, position: int) -> tuple[str, str]:
        """The text before and after a position, on its line and within a sentence's length."""
        before = self.text[max(0, position - 300) : position].rpartition("\n")[2]
        return before, self.text[position : position + 300].partition("\n")[0]

    def warning(self, code: Code, message: str, position: int) -> Finding:
        """The text may be only a piece of its file, or escaped in it, so its line is looked for there."""
        before, after = self.line_around(position)
        content = text_of(self.source)
        for sought in ((before + after).strip(), re.split(r"""[\s"\\]""", after, maxsplit=1)[0]):
            if sought and sought in content:
                return code.warning(message, self.source.name, content.count("\n", 0, content.index(sought)) + 1)
        return code.warning(f"in the {self.kind} {self.name!r}, {message}", self.source.name)


class Reference(NamedTuple):
    """`name` is as the text has it. `files` are the pack's files for which it stands: none if it is not there."""

    kind: Literal["file", "skill", "agent"]
    name: str
    files: tuple[str, ...]


def matches_near(text: str, clue: re.Pattern[str], pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """The matches of a slow pattern, on only those lines that have a clue which is quick to find."""
    end = 0
    while found := clue.search(text, end):
        start, end = text.rfind("\n", 0, found.start()) + 1, text.find("\n", found.end())
        if end < 0:
            end = len(text)
        yield from pattern.finditer(text, start, end)


def text_of(file: PackFile) -> str:
    """Empty for a file that cannot be read. Its own reader reports that."""
    try:
        return read_bytes(file.path).decode(errors="replace")
    except InputError:
        return ""
