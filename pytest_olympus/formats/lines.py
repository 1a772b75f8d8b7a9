"""Parsed mappings and lists that remember the line of each key and item."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

KeyPath = tuple[str | int, ...]
Lines = dict[KeyPath, int]
"""The line of each key and item of a document, by its path from the top."""

_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")


class Table(dict[str, Any]):
    """A mapping that starts on `line`. `lines` has the line of each key."""

    def __init__(self, line: int = 1) -> None:
        self.line = line
        self.lines: dict[str, int] = {}

    def put(self, key: str, value: object, line: int) -> None:
        self[key], self.lines[key] = value, line

    def line_of(self, key: str) -> int:
        return self.lines.get(key, self.line)

    def entries(self) -> Iterator[tuple[str, Any, int]]:
        """Key, value and line, in the order in which JavaScript lists an object's keys."""
        for key in sorted(self, key=javascript_order):
            yield key, self[key], self.lines[key]


class Items(list[Any]):
    """A list. `lines` has the line of each item."""

    def __init__(self) -> None:
        self.lines: list[int] = []

    def put(self, value: object, line: int) -> None:
        self.append(value)
        self.lines.append(line)

    def entries(self) -> Iterator[tuple[Any, int]]:
        return zip(self, self.lines, strict=True)


def javascript_order(key: str) -> int:
    """A sort key that puts whole numbers first, and leaves all other keys in their order."""
    return int(key) if _INDEX.fullmatch(key) else 10**9


def key_lines(value: object, above: KeyPath = ()) -> Lines:
    """The lines of all that a parsed value holds."""
    entries: list[tuple[str | int, object, int]] = []
    if isinstance(value, Table):
        entries += value.entries()
    elif isinstance(value, Items):
        entries += ((index, item, line) for index, (item, line) in enumerate(value.entries()))
    lines: Lines = {}
    for key, inner, line in entries:
        lines[*above, key] = line
        lines |= key_lines(inner, (*above, key))
    return lines


def line_of(lines: Lines, keys: Sequence[str | int]) -> int | None:
    """The line of a key, or of the nearest key above it."""
    for end in range(len(keys), 0, -1):
        if (path := tuple(keys[:end])) in lines:
            return lines[path]
    return None
