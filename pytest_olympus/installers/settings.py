"""A user's config that has the keys which the pack sets too."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from pytest_olympus.installers.user import Work


@dataclass
class OwnConfig:
    """`works` are the values in `table` that can be recognised later. A number or a Boolean cannot."""

    place: str
    table: dict[str, object] = field(default_factory=dict)
    works: list[Work] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(_toml(self.table, ())) if self.place.endswith(".toml") else json.dumps(self.table, indent=2)

    def mark(self, key: str) -> str:
        self.works.append(Work(self.place, key))
        return self.works[-1].mark

    def like(self, value: object, key: str) -> object:
        """`value` with the user's text in place of the pack's, but for a `type`, which decides what else is valid."""
        if isinstance(value, dict):
            return {name: self.like(each, f"{key}.{name}") for name, each in value.items()}
        if isinstance(value, list):
            return [self.like(each, key) for each in value[:1]]
        return self.mark(key) if isinstance(value, str) and not key.endswith(".type") else value


def own_configs(place: str, settings: object) -> list[OwnConfig]:
    """One with other values for the pack's keys, and one with other entries in the pack's tables.

    They are apart since an installer may refuse over the first, and lose the second in a shallow merge.
    """
    assert isinstance(settings, dict)
    values, entries = OwnConfig(place), OwnConfig(place)
    for key, value in settings.items():
        if key != "$schema":
            values.table[key] = values.like(value, key)
        if isinstance(value, dict) and value:
            entries.table[key] = {entries.mark(key): OwnConfig(place).like(next(iter(value.values())), f"{key}.*")}
    return [config for config in (values, entries) if config.works]


def _toml(table: dict[str, object], path: tuple[str, ...]) -> Iterator[str]:
    """Tables get headers, as people write them, since an installer may edit the file line by line."""
    values = {key: value for key, value in table.items() if not isinstance(value, dict)}
    if path and (values or not table):
        yield f"\n[{'.'.join(map(_toml_key, path))}]\n"
    yield from (f"{_toml_key(key)} = {_toml_value(value)}\n" for key, value in values.items())
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _toml(value, (*path, key))


def _toml_key(key: str) -> str:
    return key if key.isascii() and key.replace("-", "_").isidentifier() else json.dumps(key, ensure_ascii=False)


def _toml_value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_toml_key(key)} = {_toml_value(each)}' for key, each in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml_value, value))}]"
    return json.dumps(value, default=str)
