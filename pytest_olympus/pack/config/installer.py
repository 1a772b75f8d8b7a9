"""The `installer` and `render` keys: the pack's own commands that write files."""

from __future__ import annotations

import re
from typing import Annotated, Literal

import msgspec

from pytest_olympus.pack.config.section import Argv, Seconds, Section, Text

InstallScope = Literal["project", "global"]
PartKind = Literal["agent", "role", "command", "skill", "plugin"]


class Render(Section):
    """The commands that compare generated files with their sources, and that write them."""

    check: Argv | None = None
    write: Argv | None = None

    def __post_init__(self) -> None:
        if not (self.check or self.write):
            raise ValueError("give `check`, `write` or both")


class MockAnswer(Section):
    """What a mock says to a call whose arguments start with `args`."""

    args: list[str] = []
    stdout: str = ""
    stderr: str = ""
    exit: Annotated[int, msgspec.Meta(ge=0, le=255)] = 0


class EarlierRelease(Section):
    """A ref, or a folder relative to olympus.yaml. `install` is its command, where that differs from today's."""

    ref: Text | None = None
    path: Text | None = None
    install: Argv | None = None

    def __post_init__(self) -> None:
        if (self.ref is None) == (self.path is None):
            raise ValueError("give either `ref` or `path`")

    @property
    def label(self) -> str:
        return self.ref or self.path or ""


class Download(Section):
    """The URLs that begin with `url` are served from `folder` in the source, or in the source as it was at `ref`."""

    url: Text
    ref: Text | None = None
    folder: Text = "."

    def __post_init__(self) -> None:
        _check_url(self.url)
        if self.folder.startswith("/") or ".." in self.folder.split("/"):
            raise ValueError(f"downloads: the folder {self.folder!r} must lie in the source")


def _check_url(url: str) -> None:
    if not re.fullmatch(r"(?:(?:https?|ssh|git)://|git@)[^\s/]\S*", url):
        raise ValueError(f"downloads: {url!r} must be the start of a URL, such as https://example.com/my-pack")


class Installer(Section):
    """One way to install the pack. Each check gives its commands a new project and a new home."""

    install: Argv
    name: Text | None = None
    scope: InstallScope = "project"
    dry_run: Argv | None = None
    verify: Argv | None = None
    update: Argv | None = None
    uninstall: Argv | None = None
    upgrade_from: list[Text | EarlierRelease] = []
    stdin: str = ""
    env: dict[str, str] = {}
    mocks: dict[str, list[MockAnswer] | Literal["real"]] = {}
    downloads: list[Text | Download] = []
    also_writes: list[Text] = []
    leaves_out: list[PartKind] = []
    requires: list[Text] = []
    platform: Text | None = None
    timeout: Seconds = 60

    def __post_init__(self) -> None:
        for entry in self.downloads:
            if isinstance(entry, str):
                _check_url(entry)
        for pattern in self.also_writes:
            if not pattern.startswith(("{home}", "{target}", "{source}")):
                raise ValueError(f"also_writes: {pattern!r} must start with {{home}}, {{target}} or {{source}}")

    @property
    def served(self) -> list[Download]:
        return [Download(entry) if isinstance(entry, str) else entry for entry in self.downloads]

    @property
    def earlier_releases(self) -> list[EarlierRelease]:
        return [EarlierRelease(ref=entry) if isinstance(entry, str) else entry for entry in self.upgrade_from]
