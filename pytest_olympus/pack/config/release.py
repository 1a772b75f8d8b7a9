"""The `release` key: where the version is written, which documents go out with it, and what the gate requires."""

from __future__ import annotations

import re
from typing import Annotated, Literal

import msgspec

from pytest_olympus.adapters import adapters
from pytest_olympus.pack.config.section import Section, Text


class VersionSource(Section):
    """A file that states the version: all of it, a dotted `key` of JSON, TOML or YAML, or a `pattern`'s one group."""

    file: Text
    key: Text | None = None
    pattern: Text | None = None

    def __post_init__(self) -> None:
        if self.pattern is None:
            return
        if self.key:
            raise ValueError("give `key` or `pattern`, not both")
        try:
            groups = re.compile(self.pattern).groups
        except re.error as error:
            raise ValueError(f"`pattern` is not a regular expression: {error}") from None
        if groups != 1:
            raise ValueError("`pattern` needs exactly one group, in parentheses, around the version")


class Notes(Section):
    """A changelog with a heading per version, or a file per release if `file` holds `{tag}` or `{version}`."""

    file: Text = "CHANGELOG.md"
    sections: list[Text] = []
    pinned: list[Text] = msgspec.field(default_factory=lambda: ["Installation", "Verify installation"])


class Release(Section):
    version: VersionSource | Annotated[list[VersionSource], msgspec.Meta(min_length=1)]
    tag: Text = "v{version}"
    docs: list[Text] | Text = []
    notes: Notes | None = None
    profiles: Annotated[list[Text], msgspec.Meta(min_length=1)] = msgspec.field(
        default_factory=lambda: ["FULL", "RUNTIME"]
    )
    platforms: list[Literal["linux", "darwin", "win32"]] = []
    runtimes: dict[str, list[Text | int]] = {}
    """For a runtime, the versions or series, such as "2.6", with each of which the gate needs its checks to hold."""

    def __post_init__(self) -> None:
        if self.tag.count("{version}") != 1:
            raise ValueError('`tag` must hold {version} once, as in "v{version}"')
        known = [adapter.name for adapter in adapters()]
        for name, versions in self.runtimes.items():
            if name not in known:
                raise ValueError(f"`runtimes` has {name!r}, which is not one of {', '.join(known)}")
            for version in versions:
                if not re.fullmatch(r"\d+(\.\d+)*", str(version)):
                    raise ValueError(f'`runtimes` has {version!r}, which is not a version such as "2.6" or "2.6.1"')
