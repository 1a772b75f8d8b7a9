"""Parsed YAML and JSON values: how JavaScript trims them, and how a message shows them."""

from __future__ import annotations

import json

_JS_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))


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
