"""Reads JSON without comments within the limits."""

from __future__ import annotations

import json
from typing import Any

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import TOO_DEEP
from pytest_olympus.formats.jsonc import parse_jsonc
from pytest_olympus.formats.lines import Lines, key_lines
from pytest_olympus.formats.nesting import values_within_limits


def parse_json_object(text: str) -> tuple[dict[str, Any], Lines]:
    """The object, and the line of each key. Raises `InputError`."""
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
    # It also refuses NaN and Infinity, which Python's reader lets through.
    with_lines, _ = parse_jsonc(text)
    return data, key_lines(with_lines)
