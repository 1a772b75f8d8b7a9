"""A user's config that has the keys which the pack sets too.

Each of the user's values must be kept or backed up. A number or a Boolean counts as backed up in a copy of the file, or
if it stands near its key's name in a comment or in another small file.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

from pytest_olympus.formats.documents import value_at
from pytest_olympus.formats.toml_text import toml_document
from pytest_olympus.installers.parts import meaning
from pytest_olympus.installers.stage import Stage
from pytest_olympus.installers.step import Step
from pytest_olympus.installers.user import Work, lost
from pytest_olympus.sandbox.snapshot import Change

# How far from its key's name a value may stand in an installer's record of it.
_NEAR = 100


@dataclass
class OwnConfig:
    """The user's values in `table` are `works`, which are marked text, and `unmarked` numbers or Booleans by path."""

    place: str
    table: dict[str, object] = field(default_factory=dict)
    works: list[Work] = field(default_factory=list)
    unmarked: dict[tuple[str, ...], float] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return toml_document(self.table) if self.place.endswith(".toml") else json.dumps(self.table, indent=2)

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

    def unlike(self, value: object, path: tuple[str, ...], kinds: tuple[type, ...]) -> object:
        """Change each value whose type is among `kinds`. A number is lowered, since an installer may raise it."""
        if isinstance(value, dict):
            return {name: self.unlike(each, (*path, name), kinds) for name, each in value.items()}
        if not isinstance(value, int | float) or type(value) not in kinds:
            return value
        if isinstance(value, bool):
            self.unmarked[path] = not value
        else:
            self.unmarked[path] = value - 1 if value > 1 else value / 2 if 0 < value < 1 else value + 1
        return self.unmarked[path]

    def lost_keys(self, stage: Stage, step: Step, over_same: Callable[[], Step]) -> list[str]:
        """Those whose value, after `step`, is not in place, in a backup of the file, or in a record of that key.

        `over_same` installs anew, over a config with the pack's own values. What it says too is no record.
        """
        if not (self.unmarked and lost(stage, [Work(self.place, text=self.text)])):
            return [work.key for work in lost(stage, self.works)]
        file, usual = stage.folder / self.place, cache(over_same)
        table = meaning(file, self.place) if file.is_file() else {}
        keys = []
        for path, value in self.unmarked.items():
            word = json.dumps(value)
            said = self._said(step.changes, path[-1], word)
            is_kept = value_at(table, *path) == value
            if not is_kept and (word not in said or said == self._said(usual().changes, path[-1], word)):
                keys.append(".".join(path))
        return keys

    def _said(self, changes: Iterable[Change], key: str, word: str) -> list[str]:
        """Each `word` and Boolean that stands near `key`, in the config's comments or in another file."""
        # Not as a part of a version, a date or a time.
        values = re.compile(rf"(?<!\w)(?<!\d[.:-])(true|false|{re.escape(word)})(?!\w|[.:-]\d)", re.IGNORECASE)
        said = []
        for change in changes:
            text = ((change.after and change.after.content) or b"").decode(errors="replace")
            if change.path == self.place:
                text = "\n".join(re.findall(r"(?:^|\s)(?:#|//)(.*)", text))
            for found in values.finditer(text) if key in text else ():
                if key in text[max(found.start() - _NEAR, 0) : found.end() + _NEAR]:
                    said.append(found[0].lower())
        return said


def own_configs(place: str, settings: object) -> list[OwnConfig]:
    """One each with other text, numbers and Booleans under the pack's keys, and one with other entries in its tables.

    They are apart since an installer may refuse over one, and lose another, as it does the last in a shallow merge.
    """
    assert isinstance(settings, dict)
    values, numbers, switches, entries = (OwnConfig(place) for _ in range(4))
    for key, value in settings.items():
        numbers.table[key] = numbers.unlike(value, (key,), (int, float))
        switches.table[key] = switches.unlike(value, (key,), (bool,))
        if key != "$schema":
            values.table[key] = values.like(value, key)
        if isinstance(value, dict) and value:
            entries.table[key] = {entries.mark(key): OwnConfig(place).like(next(iter(value.values())), f"{key}.*")}
    return [config for config in (values, numbers, switches, entries) if config.works or config.unmarked]
