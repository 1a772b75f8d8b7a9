"""Reads TOML within the limits, and finds the line of each key."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import tomli  # It reads TOML 1.1, which `tomllib` does only from Python 3.15.

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import TOO_DEEP
from pytest_olympus.formats.lines import KeyPath, Lines
from pytest_olympus.formats.nesting import values_within_limits

_BASIC = r'"(?:[^"\\\n]++|\\.)*+"'
_KEY = rf"""(?:[\w .\t-]++|{_BASIC}|'[^'\n]*+')++"""
_STATEMENT = re.compile(rf"[ \t]*+(\[\[?)?({_KEY})(?(1)\]\]?|=)")
_TOML_TOKEN = re.compile(
    rf"""(?s:"{{3}}(?:[^"\\]++|\\.|"(?!""))*+"{{3,5}}|'{{3}}.*?'{{3,5}})|{_BASIC}|'[^'\n]*+'|#[^\n]*+|[\[\]{{}}\n]"""
)


def parse_toml(text: str) -> dict[str, Any]:
    """Raises `InputError`."""
    try:
        data = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error.msg}", line=error.lineno) from None
    except ValueError:
        raise InputError("not valid TOML: a number is too long") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    if any(type(value) is int and not -(2**63) <= value < 2**63 for value in values_within_limits(data)):
        raise InputError("not valid TOML: a whole number does not fit in 64 bits")
    return data


def toml_lines(text: str) -> Lines:
    """The line of each table and key of valid TOML. No TOML library keeps them."""
    lines: Lines = {}
    last_index: dict[KeyPath, int] = {}
    table: KeyPath = ()
    for line, opener, key in _statements(text):
        keys: KeyPath = () if opener else table
        rest = tomli.loads(f"{key}=0")
        while rest:
            ((name, rest),) = rest.items()
            keys = (*keys, name)
            lines.setdefault(keys, line)
            if opener == "[[" and not rest:
                last_index[keys] = last_index.get(keys, -1) + 1
            if keys in last_index:
                keys = (*keys, last_index[keys])
                lines.setdefault(keys, line)
        table = keys if opener else table
    return lines


def _statements(text: str) -> Iterator[tuple[int, str | None, str]]:
    """The line, the opening brackets if it is a table's header, and the key of each statement."""
    position, line, depth = 0, 1, 0
    may_start = True
    while True:
        if may_start and (statement := _STATEMENT.match(text, position)):
            yield line, statement[1], statement[2]
            position = statement.end()
        token = _TOML_TOKEN.search(text, position)
        if not token:
            return
        position = token.end()
        line += token[0].count("\n")
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}"):
            depth -= 1
        may_start = token[0] == "\n" and depth == 0
