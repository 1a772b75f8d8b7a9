"""One difference in a pack's effect."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, TypeVar

T = TypeVar("T")

Weight = Literal["widened", "narrowed", "changed"]
"""`widened` also takes in what may widen authority, such as new code: a doubt is settled that way."""

WEIGHTS: tuple[Weight, ...] = ("widened", "narrowed", "changed")


class Change(NamedTuple):
    """`kind` and `name` say what changed, such as "skill" and its id."""

    weight: Weight
    kind: str
    name: str
    text: str


def paired(before: Mapping[str, T], after: Mapping[str, T]) -> Iterator[tuple[str, T | None, T | None]]:
    return ((name, before.get(name), after.get(name)) for name in sorted(before.keys() | after.keys()))


def from_to(what: str, before: object, after: object) -> str:
    return f"{what} {_shown(before)} -> {_shown(after)}".lstrip()


def _shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)
