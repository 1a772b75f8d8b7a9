"""Reads JSON without comments within the limits, and finds the line of each key."""

from __future__ import annotations

import json
import re
from typing import Any

from pytest_olympus.errors import InputError
from pytest_olympus.formats.lines import Lines
from pytest_olympus.formats.nesting import TOO_DEEP, values_within_limits

_BASIC = r'"(?:[^"\\\n]++|\\.)*+"'
_JSON_TOKEN = re.compile(rf"{_BASIC}|[\[\]{{}},\n]")


def parse_json_object(text: str) -> dict[str, Any]:
    """Raises `InputError`."""
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", line=error.lineno) from None
    except ValueError:
        raise InputError("not valid JSON: a number is too long") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    if not isinstance(data, dict):
        raise InputError("it must hold a JSON object", line=1)
    values_within_limits(data)
    return data


def json_lines(text: str) -> Lines:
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
