"""Writes TOML. tomlkit is imported late, since most runs write none."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def toml_value(value: object) -> str:
    """A value on one line, as it would stand after `=`."""
    return str(_inline(value).as_string())


def toml_document(table: Mapping[str, object]) -> str:
    """Tables get headers, as people write them, since an installer may edit the file line by line."""
    import tomlkit

    return tomlkit.dumps(table)


def _inline(value: object) -> Any:
    import tomlkit

    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        for key, each in value.items():
            table.append(tomlkit.key(key), _inline(each))
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return tomlkit.item(value)
