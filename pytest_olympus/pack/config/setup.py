"""An olympus.yaml together with the checkout that it describes."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Place
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.formats.lines import Lines, line_of
from pytest_olympus.pack.config.accept import Acceptance
from pytest_olympus.pack.config.digest import config_digest
from pytest_olympus.pack.config.model import Config
from pytest_olympus.redaction import learn_secret


@dataclass(frozen=True)
class Setup:
    """`source` is the pack's checkout; `file` is the olympus.yaml, if there is one. Both are absolute."""

    source: Path
    config: Config = field(default_factory=Config)
    file: Path | None = None
    lines: Lines = field(default_factory=dict)

    @property
    def base(self) -> Path:
        """The folder to which `suites` and `traces` are relative."""
        return self.file.parent if self.file else self.source

    @cached_property
    def digest(self) -> str:
        """Of the config as parsed, so comments and line ends do not count."""
        return config_digest(self.config)

    @cached_property
    def accepted(self) -> Acceptance:
        """`finding in setup.accepted` says whether an `accept` entry matches it."""
        return Acceptance(self.config.accept)

    def learn_secrets(self) -> None:
        """The provider's key, and those in `.env` files, which no reader opens but the pack's scripts may print."""
        if self.config.live and self.config.live.key_env:  # its name need not hint at a secret
            learn_secret(os.environ.get(self.config.live.key_env, "").strip())
        for folder in {self.source, self.base}:
            for file in folder.glob(".env*"):
                with suppress(InputError):
                    read_bytes(file)

    def relative(self, path: Path) -> str:
        """`path` as findings name it: relative to the source, also when it lies outside."""
        return relative_name(path, self.source)

    def relative_to_base(self, path: Path) -> str:
        return relative_name(path, self.base)

    def place(self, *keys: str | int) -> Place:
        """The file and line of a key, such as `place("expect", "permissions", 0)`, for a finding."""
        return (self.relative(self.file) if self.file else None), line_of(self.lines, keys)


def real_path(path: Path) -> Path:
    """Before Python 3.13, `Path.resolve` raises at a symlink loop."""
    return Path(os.path.realpath(path))


def relative_name(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix() if path.drive == folder.drive else path.as_posix()
