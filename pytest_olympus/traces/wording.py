"""The little that the rules read in what agents say: fields, lists, verdicts and marker words."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from pytest_olympus.traces.paths import in_project

_BULLET = re.compile(r"\s*[-*] +(?P<rest>.*)")
_CONTINUATION = re.compile(r"\s|[-*+] |\d+[.)] |\|")
_FULL_STOP = re.compile(r"(?<=[^\s./])\.(?!\S)")
_NAMES = re.compile(r"[A-Z][A-Z0-9_]+(?: [A-Z][A-Z0-9_]+)*+(?!\w)")
_DECORATION = " \t`'\"[]"


class Field(NamedTuple):
    name: str
    value: str


class Grant(NamedTuple):
    """Path patterns. Those `in_prose` stand in a sentence, which may as well forbid them."""

    listed: tuple[str, ...]
    in_prose: tuple[str, ...]


def fields(text: str, names: Collection[str], joined_after: Iterable[str]) -> Iterator[Field]:
    """Each `NAME: value` at the start of a line, or straight after one of `joined_after` at the start of a line.

    A value takes in the list, table, code block or indented lines below it.
    """
    found: list[tuple[Field, list[str]]] = []
    below: list[str] = []
    fenced = False
    for line in filter(str.strip, text.splitlines()):
        if started := list(_fields_of(line.strip(), names, joined_after)):
            found += [(field, []) for field in started]
            below = found[-1][1]
        elif line.lstrip().startswith("```"):
            fenced = not fenced
        elif fenced or _CONTINUATION.match(line):
            below.append(line.strip())
        else:
            below = []
    return (field._replace(value="\n".join([field.value, *lines]).strip()) for field, lines in found)


def _fields_of(line: str, names: Collection[str], joined_after: Iterable[str]) -> Iterator[Field]:
    for joined in joined_after:
        name, colon, value = line.removeprefix(joined).partition(":")
        if line.startswith(joined) and colon and name in names:
            yield from _fields_of(joined, names, ())
            yield Field(name, value.strip())
            return
    name, colon, value = line.partition(":")
    if colon and name in names:
        yield Field(name, value.strip())


def _lists(text: str, label: str) -> Iterator[tuple[list[str], bool]]:
    """What follows each `label:`, on its line or in a list below it, and whether a word leads up to the label."""
    marker = re.compile(rf"(\w [*`]{{0,3}})?(?<![\w-]){re.escape(label)}[*`]*:\**(?!\*|/)(?P<rest>.*)")
    listing = in_sentence = False
    for line in text.splitlines():
        if match := marker.search(line):
            listing, in_sentence = not match["rest"].strip(), bool(match[1])
        else:
            listing = listing and bool(match := _BULLET.fullmatch(line))
        if match:
            entries = (entry.strip(_DECORATION) for entry in re.split("[,;]| and ", match["rest"]))
            yield list(filter(None, entries)), in_sentence


def granted(text: str, label: str, project: str) -> Grant:
    """A line lists paths up to its first word of prose. An entry with spaces may be one path too."""
    listed: list[str] = []
    in_prose: list[str] = []
    for entries, in_sentence in _lists(text, label):
        prose = in_sentence
        for entry in entries:
            words = [word.strip(_DECORATION) for word in _FULL_STOP.sub("", entry).split()]
            if len(words) > 1 and not prose:
                listed.append(entry)
            for index, word in enumerate(words):
                like_path = any(mark in word for mark in "/.")
                prose = prose or (index > 0 and not like_path)
                if not prose:
                    listed.append(word)
                elif like_path or len(words) == 1:
                    in_prose.append(word.strip(f"{_DECORATION}()"))
    sure = in_project(filter(None, listed), project)
    return Grant(sure, tuple(sorted(set(in_project(filter(None, in_prose), project)).difference(sure))))


def requested(text: str, label: str) -> list[str]:
    """The field names that a task asks for. They are in capitals, which tells them from prose."""
    runs = (_NAMES.match(entry) for entries, _ in _lists(text, label) for entry in entries)
    return [name for run in runs if run for name in run[0].split()]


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
