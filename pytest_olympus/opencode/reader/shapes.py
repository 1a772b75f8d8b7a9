"""The values that OpenCode accepts for each key, and what comes of the keys that it does not know."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.lines import Table
from pytest_olympus.opencode.reader import advice
from pytest_olympus.opencode.reader.values import shown
from pytest_olympus.pack import codes

_MODEL = re.compile(r"([^/#]+/[^#]+)(?:#([^#]+))?")
_COSMETIC = ("name", "color")


class Shape(NamedTuple):
    wanted: str
    accepts: Callable[[Any], object]


class Route(NamedTuple):
    model: str
    variant: str | None


def one_of(*choices: object) -> Shape:
    return Shape(f"one of {', '.join(map(str, choices))}", lambda value: value in choices)


def route_of(value: object) -> Route | None:
    """A V2 model: `provider/id`, `provider/id#variant`, or the same as a mapping."""
    if isinstance(value, dict):
        provider, model, variant = value.get("providerID"), value.get("model"), value.get("variant", "-")
        if all(isinstance(part, str) and part and "#" not in part for part in (provider, model, variant)):
            return None if "/" in str(provider) else Route(f"{provider}/{model}", value.get("variant"))
    match = _MODEL.fullmatch(value) if isinstance(value, str) else None
    return Route(match[1], match[2]) if match else None


ANY = Shape("anything", lambda _: True)
TEXT = Shape("text; put it in quotes", lambda value: isinstance(value, str))
FLAG = Shape("true or false", lambda value: isinstance(value, bool))
NUMBER = Shape("a number", lambda value: type(value) in (int, float) and math.isfinite(value))
COUNT = Shape("a whole number above 0", lambda value: type(value) is int and 0 < value < 2**53)
MAPPING = Shape("a mapping", lambda value: isinstance(value, dict))
LIST = Shape("a list", lambda value: isinstance(value, list))
TEXTS = Shape("a list of text", lambda value: isinstance(value, list) and all(map(TEXT.accepts, value)))
TEXT_BY_NAME = Shape("a mapping to text", lambda value: isinstance(value, dict) and TEXTS.accepts([*value.values()]))
MODEL = Shape(advice.MODEL_FORMS, route_of)


def require(key: str, value: object, shape: Shape, line: int) -> None:
    if not shape.accepts(value):
        raise InputError(f"`{key}` is {shown(value)}, but must be {shape.wanted}", line=line)


def require_all(table: Table, shapes: Mapping[str, Shape], *needed: str) -> None:
    """Raises `InputError` for the first value that does not fit, or the first `needed` key that is missing."""
    for key, value in table.items():
        require(key, value, shapes.get(key, ANY), table.lines[key])
    for key in needed:
        if key not in table:
            raise InputError(f"`{key}` is missing; add it", line=table.line)


def unknown_keys(table: Table, known: Mapping[str, Shape], lost: Mapping[str, str], file: str) -> Iterator[Finding]:
    """`lost` has the keys that mean something in another form or tool, each with its fix."""
    for key, line in table.lines.items():
        if key in known:
            continue
        fitting = [name for name, shape in known.items() if name not in _COSMETIC and shape.accepts(table[key])]
        if key in lost:
            yield codes.SETTING_LOST.error(f"`{key}` has no effect here. {lost[key]}", file, line)
        elif meant := misspelling_of(key, [name for name in (*fitting, *lost) if name not in table]):
            yield codes.SETTING_LOST.error(f"`{key}` is not a key, and has no effect. Write `{meant}`", file, line)
        elif _holds_rules(table[key]):
            yield codes.SETTING_LOST.error(f"rules under `{key}` {advice.WRITE_PERMISSIONS}", file, line)
        else:
            yield codes.UNKNOWN_KEY.warning(f"OpenCode does not know the key `{key}`", file, line)


def _holds_rules(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and "effect" in item for item in value)


def misspelling_of(word: str, names: Collection[str]) -> str | None:
    """The name that `word` is within a slip of. difflib is too loose to fail a pack on: `requires` is no `request`."""
    distances = {}
    for name in names:
        allowed = 2 if len(name) > 8 else 1
        slips = _slips(_bare(word), _bare(name), allowed)
        if slips is not None:
            distances[name] = slips, abs(len(name) - len(word))
    return min(distances, key=distances.__getitem__, default=None)


@lru_cache(maxsize=1024)
def _bare(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "")


@lru_cache(maxsize=4096)
def _slips(typed: str, name: str, allowed: int) -> int | None:
    """The fewest letters added, lost, changed or swapped between the two, if no more than `allowed`."""
    if typed == name:
        return 0
    if not allowed or abs(len(typed) - len(name)) > allowed:
        return None
    at = next((index for index, pair in enumerate(zip(typed, name, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return abs(len(typed) - len(name))
    typed, name = typed[at:], name[at:]
    mended = [(typed[1:], name), (typed, name[1:]), (typed[1::-1] + typed[2:], name)]
    # One changed letter makes another word of a short name: `code` and `mode`.
    mended += [(typed[1:], name[1:])] if at + len(name) > 4 else []
    counts = [count for pair in mended if (count := _slips(*pair, allowed - 1)) is not None]
    return min(counts) + 1 if counts else None
