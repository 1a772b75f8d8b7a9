"""What every part of olympus.yaml shares."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Annotated, TypeVar

import msgspec

T = TypeVar("T")

Text = Annotated[str, msgspec.Meta(min_length=1)]
Seconds = Annotated[float, msgspec.Meta(gt=0, le=86_400)]
Argv = Annotated[list[str], msgspec.Meta(min_length=1, description="An argument list, run without a shell")]


class Section(msgspec.Struct, forbid_unknown_fields=True):
    pass


def listed(value: T | list[T] | None) -> list[T]:
    """The entries of a key that takes one value or a list of them."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def fill(argv: Sequence[str], **values: object) -> list[str]:
    """Replace each `{name}` given in `values`, in one pass. Other braces, as in JSON or shell, stay as they are."""
    pattern = re.compile("|".join(re.escape(f"{{{name}}}") for name in values))
    return [pattern.sub(lambda match: str(values[match[0][1:-1]]), argument) for argument in argv]
