"""What a pack declares for Codex."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pytest_olympus.codex.reader.document import Document
from pytest_olympus.formats.documents import value_at

if TYPE_CHECKING:
    from pytest_olympus.findings import Finding
    from pytest_olympus.pack.files import PackFile


@dataclass(frozen=True)
class Role:
    """A role that Codex loads. A `model` or an `effort` of None is inherited from the parent.

    `file` is its own file, or the config.toml that declares a role with none.
    """

    name: str
    file: str
    description: str
    document: Document | None = field(default=None, repr=False)

    @property
    def settings(self) -> Mapping[str, Any]:
        """All that its file holds."""
        return self.document.data if self.document else {}

    @property
    def model(self) -> str | None:
        return self._text("model")

    @property
    def effort(self) -> str | None:
        return self._text("model_reasoning_effort")

    @property
    def instructions(self) -> str | None:
        return self._text("developer_instructions")

    def place(self, *keys: str | int) -> tuple[str, int | None]:
        return self.document.place(*keys) if self.document else (self.file, None)

    def _text(self, key: str) -> str | None:
        return str(self.settings[key]) if key in self.settings else None


@dataclass(frozen=True)
class Hook:
    """A hook that Codex loads. `command` is None for one that calls an MCP tool."""

    event: str
    matcher: str | None
    command: str | None
    file: PackFile
    line: int | None
    windows_command: str | None = None

    @property
    def command_here(self) -> str | None:
        """On Windows, Codex runs `commandWindows` in place of `command`."""
        if sys.platform == "win32" and self.windows_command is not None:
            return self.windows_command
        return self.command

    @property
    def runs_here(self) -> bool:
        """A hook for one system alone leaves the other's command empty."""
        return self.command_here is None or bool(self.command_here.strip())


@dataclass(frozen=True)
class Instructions:
    """An instruction file that wins in its folder."""

    file: PackFile
    text: str = field(repr=False)


@dataclass(frozen=True)
class Profile(Document):
    """A `NAME.config.toml`, with the roles that it adds or changes and the hooks that it adds."""

    roles: Mapping[str, Role]
    hooks: tuple[Hook, ...]


@dataclass(frozen=True)
class Config:
    """The config.toml files that parse, the home's first, and the settings that they come to."""

    documents: tuple[Document, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def get(self, *keys: str) -> Any:
        """The value in force at a path of keys, or None."""
        return value_at(self.settings, *keys)

    def enabled(self, key: str) -> list[str]:
        """The names in a table such as `mcp_servers` that are not switched off."""
        return [name for name, table in (self.get(key) or {}).items() if value_at(table, "enabled") is not False]

    def source(self, *keys: str) -> Document | None:
        """The file whose value for a key is in force."""
        return next((each for each in reversed(self.documents) if value_at(each.data, *keys) is not None), None)

    def place(self, *keys: str) -> tuple[str | None, int | None]:
        document = self.source(*keys)
        return document.place(*keys) if document else (None, None)


@dataclass(frozen=True)
class CodexPack:
    """`declared` names every file that was judged, and `instructions` are in the order in which the model gets them."""

    roles: Mapping[str, Role] = field(default_factory=dict)
    config: Config = field(default_factory=Config)
    hooks: tuple[Hook, ...] = ()
    instructions: tuple[Instructions, ...] = ()
    declared: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    rules: tuple[PackFile, ...] = ()

    @property
    def loads(self) -> bool:
        """Whether anything takes effect."""
        return any((self.roles, self.config.settings, self.hooks, self.instructions, self.profiles, self.rules))
