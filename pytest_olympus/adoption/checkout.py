"""The files of a checkout among which `init` looks for a pack."""

from __future__ import annotations

import json
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pytest_olympus.errors import InputError
from pytest_olympus.evidence.source import survey
from pytest_olympus.formats.documents import read_text


class Checkout:
    """`names` are the regular files that Git does not ignore, relative to `source`, the shallowest first.

    `unread` has the cause for each JSON file that was asked for and could not be parsed.
    """

    def __init__(self, source: Path) -> None:
        self.source = source
        taken = survey(source)
        prefix = "" if taken.top == source else f"{taken.name_of(source)}/"
        names = (
            name.removeprefix(prefix)
            for name, (_, mode, *_) in taken.stamps.items()
            # A folder whose name is not printable could not be written into olympus.yaml as it is.
            if name.startswith(prefix)
            and stat.S_ISREG(mode)
            and name.removeprefix(prefix).rpartition("/")[0].isprintable()
        )
        self.names = dict.fromkeys(sorted(names, key=lambda name: (name.count("/"), name)))
        self.unread: dict[str, str] = {}

    def matching(self, pattern: str) -> Iterator[re.Match[str]]:
        return filter(None, map(re.compile(pattern).fullmatch, self.names))

    def text(self, name: str) -> str:
        """Empty if the file is absent or unreadable. If it is the pack's, a run will say what is wrong with it."""
        try:
            return read_text(self.source / name) if name in self.names else ""
        except InputError:
            return ""

    def json(self, name: str) -> dict[str, Any]:
        data = None
        try:
            data = json.loads(read_text(self.source / name)) if name in self.names else None
        except InputError as error:
            self.unread[name] = error.problem
        except (ValueError, RecursionError) as error:
            self.unread[name] = f"it is not valid JSON: {error}"
        return data if isinstance(data, dict) else {}
