"""Holds parsed data to the limits of depth and size."""

from __future__ import annotations

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import MAX_DEPTH, MAX_NODES, TOO_DEEP


def values_within_limits(data: object) -> list[object]:
    """Every value in the document, at any depth. Raises `InputError` if it is past a limit."""
    found: list[object] = []
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        found += level
        if len(found) > MAX_NODES:
            raise InputError(f"more than the limit of {MAX_NODES:,} values")
        below: list[object] = []
        for value in level:
            if isinstance(value, dict):
                below += value.values()
            elif isinstance(value, list):
                below += value
        if not below:
            return found
        level = below
    raise InputError(TOO_DEEP)
