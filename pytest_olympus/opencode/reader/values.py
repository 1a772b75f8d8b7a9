"""Parsed YAML and JSON values that remember their lines, and the JavaScript habits that shape them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

_JS_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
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
        """Key, value and line in JavaScript's order, which puts whole numbers first."""
        for key in sorted(self, key=lambda key: int(key) if _INDEX.fullmatch(key) else 10**9):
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


def trim(text: str) -> str:
    return text.strip(_JS_SPACE)


def shown(value: object) -> str:
    """A value in a few words, for a message."""
    if value is None:
        return "empty"
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return "a list"
    if isinstance(value, str):
        return json.dumps(value if len(value) <= 60 else f"{value[:57]}...", ensure_ascii=False)
    return json.dumps(value) if isinstance(value, int | float) else "a date"
