"""The settings in a JSON or TOML file, one by one."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping

import tomli

from pytest_olympus.errors import InputError
from pytest_olympus.formats.jsonc import parse_jsonc

KeyPath = tuple[str, ...]
Settings = dict[KeyPath, object]


def holds_settings(name: str) -> bool:
    return posixpath.splitext(name)[1] in (".json", ".jsonc", ".toml")


def read_settings(name: str, content: bytes) -> Settings:
    """Raises ValueError, with the reason, if the content cannot be parsed."""
    text = content.decode("utf-8-sig")
    try:
        return settings_in(tomli.loads(text) if name.endswith(".toml") else parse_jsonc(text)[0])
    except InputError as error:
        raise ValueError(f"{error.problem} (at line {error.line})") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def settings_in(table: object) -> Settings:
    """Each value that is not itself a table, by the keys that lead to it."""
    return dict(_leaves(table, ()))


def unmet(wanted: Settings, found: Settings) -> list[KeyPath]:
    """The keys of `wanted` whose value `found` does not have, even with more added to it."""
    return [path for path, value in wanted.items() if path not in found or not _includes(found[path], value)]


def listing(paths: list[KeyPath]) -> str:
    shown = ", ".join(f"`{'.'.join(path)}`" for path in paths[:3])
    if len(paths) > 3:
        return f"{shown} and {len(paths) - 3} more"
    return shown


def _leaves(value: object, path: KeyPath) -> Iterator[tuple[KeyPath, object]]:
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from _leaves(each, (*path, key))
    else:
        yield path, value


def _includes(found: object, wanted: object) -> bool:
    if isinstance(wanted, list) and isinstance(found, list):
        return all(any(_includes(item, each) for item in found) for each in wanted)
    if isinstance(wanted, Mapping) and isinstance(found, Mapping):
        return not unmet(settings_in(wanted), settings_in(found))
    if isinstance(wanted, str) and isinstance(found, str):  # such as a script with one more command
        return wanted in found
    return found == wanted
