"""A TOML or JSON file of the pack, parsed within the stated limits, that can say on which line a key is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import decoded, read_bytes, read_text
from pytest_olympus.formats.lines import Lines, line_of
from pytest_olympus.formats.strict_json import parse_json_object
from pytest_olympus.formats.toml import parse_toml, toml_lines
from pytest_olympus.pack.files import PackFile


@dataclass(frozen=True)
class Document:
    file: PackFile
    data: dict[str, Any] = field(repr=False)
    locate: Callable[[], Lines] = field(repr=False, compare=False)

    def place(self, *keys: str | int) -> tuple[str, int | None]:
        """The file and line of a key, or of the nearest key above it, for a finding."""
        return self.file.name, line_of(self._lines, keys)

    @cached_property
    def _lines(self) -> Lines:
        return self.locate()


def read_toml(file: PackFile) -> Document:
    """Raises `InputError`."""
    text = read_text(file.path)
    return Document(file, parse_toml(text), lambda: toml_lines(text))


def read_json(file: PackFile) -> Document:
    """Raises `InputError`."""
    data, lines = parse_json_object(read_without_bom(file))
    return Document(file, data, lambda: lines)


def read_without_bom(file: PackFile) -> str:
    """The text of a JSON or rules file, in which Codex takes no BOM. Raises `InputError`."""
    text = decoded(read_bytes(file.path))
    if text.startswith("\ufeff"):
        raise InputError("it begins with a BOM, which Codex refuses here. Save it as UTF-8 without one", line=1)
    return text
