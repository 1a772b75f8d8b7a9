"""The release of OpenCode as which a pack is read, and what changed in the reading from one release to the next."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from pytest_olympus.opencode import versions
from pytest_olympus.opencode.reader.permissions import LINE_1_ACTIONS, LINE_2_ACTIONS, Actions
from pytest_olympus.pack.config.runtimes import numbers


class Change(Enum):
    """A change within line 2. `versions.READER_CHANGES` has the first release with each."""

    WEB_SEARCH_POLICY = auto()
    MCP_POOL = auto()
    MEDIA_ACTIONS_RENAMED = auto()
    V1_MODEL_KEEPS_VARIANT = auto()
    NAME_SETS_ID = auto()
    EXPERIMENTAL_POLICIES = auto()
    IDENTITIES = auto()
    AUTOMATIONS = auto()

    @property
    def since(self) -> str:
        return versions.READER_CHANGES[self.name]


@dataclass(frozen=True)
class Release:
    """A release that is not `pinned` stands for a part of its line.

    `consulted` gathers the changes that one reading depended on. The pack need be read again only across those, so
    the reader asks about a change only when it has met something to which the change matters.
    """

    version: str = versions.TESTED
    pinned: bool = True
    consulted: set[Change] = field(default_factory=set)

    @property
    def is_line_1(self) -> bool:
        return numbers(self.version)[0] < 2

    @property
    def actions(self) -> Actions:
        return LINE_1_ACTIONS if self.is_line_1 else LINE_2_ACTIONS

    def has(self, change: Change) -> bool:
        if self.is_line_1:
            return False
        self.consulted.add(change)
        return numbers(self.version) >= numbers(change.since)
