"""Writes TOML. Codex's `-c` takes one inline value, which no TOML library writes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping


def toml_value(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_key(key)} = {toml_value(each)}' for key, each in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    # TOML has no surrogate pairs, so text must not be escaped to ASCII.
    return json.dumps(value, ensure_ascii=False, default=str)


def toml_document(table: Mapping[str, object]) -> str:
    """Tables get headers, as people write them, since an installer may edit the file line by line."""
    return "".join(_lines(table, ()))


def _lines(table: Mapping[str, object], path: tuple[str, ...]) -> Iterator[str]:
    values = {key: value for key, value in table.items() if not isinstance(value, Mapping)}
    if path and (values or not table):
        yield f"\n[{'.'.join(map(_key, path))}]\n"
    yield from (f"{_key(key)} = {toml_value(value)}\n" for key, value in values.items())
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _lines(value, (*path, key))


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)
