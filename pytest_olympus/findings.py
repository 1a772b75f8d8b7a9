"""What a check found wrong, and the stable codes that name each kind of fault."""

from __future__ import annotations

from importlib import import_module

import msgspec

from pytest_olympus.adapters import adapters

_SHARED_CODES = ("pack", "qualification", "installers", "traces", "live", "release")

Place = tuple[str | None, int | None]
"""A file and a line, for a finding."""


class Finding(msgspec.Struct, frozen=True):
    """One fault. `file` is relative to the source, with forward slashes. A warning does not fail its check."""

    code: str
    message: str
    file: str | None = None
    line: int | None = None
    warning: bool = False

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line) if part)

    def __str__(self) -> str:
        return f"{self.place}{': ' if self.place else ''}{self.message} [{self.code}]"


class Code(msgspec.Struct, frozen=True):
    """A kind of fault, with the general cause and fix that `pytest-olympus explain` prints."""

    name: str
    suite: str
    cause: str
    fix: str

    def error(self, message: str, file: str | None = None, line: int | None = None) -> Finding:
        return Finding(self.name, message, file, line)

    def warning(self, message: str, file: str | None = None, line: int | None = None) -> Finding:
        return Finding(self.name, message, file, line, warning=True)


def catalogue() -> dict[str, Code]:
    """Every code that the standard suites can report, by name."""
    names = [f"pytest_olympus.{package}.codes" for package in _SHARED_CODES]
    for adapter in adapters():
        names += adapter.code_modules
    modules = [import_module(name) for name in names]
    return {code.name: code for module in modules for code in vars(module).values() if isinstance(code, Code)}
