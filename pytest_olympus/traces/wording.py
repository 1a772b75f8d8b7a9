"""The little that the rules read in what agents say: fields, lists, verdicts and marker words."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

_BULLET = re.compile(r"\s*[-*] +(.*)")
_NAMES = re.compile(r"[A-Z][A-Z0-9_]+(?:(?: and | )[A-Z][A-Z0-9_]+)*+(?!\w)")
_DECORATION = " \t`'\"[]"


class Field(NamedTuple):
    """`joined` is the declared text that stood before the name with no line break, if any."""

    name: str
    value: str
    joined: str = ""


def fields(text: str, names: Collection[str], joined_after: Iterable[str]) -> Iterator[Field]:
    """Each `NAME: value` at the start of a line, or straight after one of `joined_after` at the start of a line."""
    for line in map(str.strip, text.splitlines()):
        for joined in joined_after:
            name, colon, value = line.removeprefix(joined).partition(":")
            if line.startswith(joined) and colon and name in names:
                yield from fields(joined, names, ())
                yield Field(name, value.strip(), joined)
                break
        else:
            name, colon, value = line.partition(":")
            if colon and name in names:
                yield Field(name, value.strip())


def entries(text: str, label: str) -> list[str]:
    """What follows each `label:`, on its line or in a list below it, split at commas."""
    marker = re.compile(rf"(?<![\w-]){re.escape(label)}[*`]*:\**(?!\*|/)(.*)")
    found: list[str] = []
    listing = False
    for line in text.splitlines():
        match = marker.search(line)
        listing = not match[1].strip() if match else listing and bool(match := _BULLET.fullmatch(line))
        if match:
            found += filter(None, (entry.strip(_DECORATION) for entry in re.split("[,;]", match[1])))
    return found


def granted(text: str, label: str) -> list[str]:
    """The path patterns of a grant. An entry with spaces may be one path or several, so it counts as both."""
    whole = entries(text, label)
    return whole + [word.strip(_DECORATION) for entry in whole if " " in entry for word in entry.split()]


def requested(text: str, label: str) -> list[str]:
    """The field names that a task asks for. They are in capitals, which tells them from prose."""
    runs = (_NAMES.match(entry) for entry in entries(text, label))
    return [name for run in runs if run for name in run[0].split() if name != "and"]


def verdict(text: str, verdicts: Iterable[str]) -> str | None:
    """The first of `verdicts` that starts a line, perhaps after a short label such as `Verdict:`."""
    choice = "|".join(map(re.escape, sorted(verdicts, key=len, reverse=True)))
    match = re.search(rf"^[^\w\n]{{0,9}}(?:\w[\w ]{{0,30}}[*`]*:[^\w\n]{{0,9}})?({choice})(?!\w)", text, re.MULTILINE)
    return match[1] if match else None


def markers(text: str, words: Iterable[str]) -> list[str]:
    """Those of `words` that stand in the text as whole words."""
    return [word for word in words if re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text)]


def shell_words(command: str) -> set[str]:
    """The words of a command that could be paths."""
    return {word.removeprefix("./") for word in re.split(r"""[\s'"<>|;&()=]+""", command)}
