"""A TOML or JSON file of the pack, parsed within the stated limits, that can say on which line a key is."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import tomli  # Codex reads TOML 1.1, which `tomllib` does only from Python 3.15.

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import (
    MAX_DEPTH,
    MAX_NODES,
    KeyPath,
    Lines,
    decoded,
    line_of,
    read_bytes,
    read_text,
)
from pytest_olympus.pack.files import PackFile

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_BASIC = r'"(?:[^"\\\n]++|\\.)*+"'
_KEY = rf"""(?:[\w .\t-]++|{_BASIC}|'[^'\n]*+')++"""
_STATEMENT = re.compile(rf"[ \t]*+(\[\[?)?({_KEY})(?(1)\]\]?|=)")
_TOML_TOKEN = re.compile(
    rf"""(?s:"{{3}}(?:[^"\\]++|\\.|"(?!""))*+"{{3,5}}|'{{3}}.*?'{{3,5}})|{_BASIC}|'[^'\n]*+'|#[^\n]*+|[\[\]{{}}\n]"""
)
_JSON_TOKEN = re.compile(rf"{_BASIC}|[\[\]{{}},\n]")


@dataclass(frozen=True)
class Document:
    file: PackFile
    data: dict[str, Any] = field(repr=False)
    locate: Callable[[], Lines] = field(repr=False, compare=False)

    def place(self, *keys: str | int) -> tuple[str, int | None]:
        """The file and line of a key, or of the nearest key above it, for a finding."""
        return self.file.name, line_of(self._lines, keys)

    @cached_property
    def _lines(self) -> Lines:
        return self.locate()


def read_toml(file: PackFile) -> Document:
    """Raises `InputError`."""
    text = read_text(file.path)
    try:
        data = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error.msg}", line=error.lineno) from None
    except ValueError:
        raise InputError("not valid TOML: a number is too long") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    if any(type(value) is int and not -(2**63) <= value < 2**63 for value in _values(data)):
        raise InputError("not valid TOML: a whole number does not fit in 64 bits")
    return Document(file, data, lambda: _toml_lines(text))


def read_json(file: PackFile) -> Document:
    """Raises `InputError`."""
    text = read_without_bom(file)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", line=error.lineno) from None
    except ValueError:
        raise InputError("not valid JSON: a number is too long") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    if not isinstance(data, dict):
        raise InputError("it must hold a JSON object", line=1)
    _values(data)
    return Document(file, data, lambda: _json_lines(text))


def read_without_bom(file: PackFile) -> str:
    """The text of a JSON or rules file, in which Codex takes no BOM. Raises `InputError`."""
    text = decoded(read_bytes(file.path))
    if text.startswith("\ufeff"):
        raise InputError("it begins with a BOM, which Codex refuses here. Save it as UTF-8 without one", line=1)
    return text


def _values(data: object) -> list[object]:
    """Every value in a document that is within the limits."""
    found: list[object] = []
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        found += level
        if len(found) > MAX_NODES:
            raise InputError(f"more than the limit of {MAX_NODES:,} values")
        containers = (each.values() if isinstance(each, dict) else each for each in level if type(each) in (dict, list))
        if not (level := [value for container in containers for value in container]):  # type: ignore[attr-defined]
            return found
    raise InputError(_TOO_DEEP)


def _toml_lines(text: str) -> Lines:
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
    at, line, depth, fresh = 0, 1, 0, True
    while True:
        if fresh and (statement := _STATEMENT.match(text, at)):
            yield line, statement[1], statement[2]
            at = statement.end()
        if not (token := _TOML_TOKEN.search(text, at)):
            return
        at, line = token.end(), line + token[0].count("\n")
        depth += (token[0] in "[{") - (token[0] in "]}")
        fresh = token[0] == "\n" and not depth


def _json_lines(text: str) -> Lines:
    lines: Lines = {}
    keys: list[str | int] = []
    line, previous = 1, ""
    for token in _JSON_TOKEN.findall(text):
        if token == "\n":
            line += 1
            continue
        if token in "[{":
            lines.setdefault(tuple(keys), line)
            keys.append(0 if token == "[" else "")
        elif token in "]}":
            keys.pop()
        elif isinstance(keys[-1], int):
            keys[-1] += token == ","
        elif previous in ("{", ",") and token != ",":
            keys[-1] = json.loads(token)
            lines[tuple(keys)] = line
        previous = token
    return lines
