"""What trace code asks of a runtime. Each runtime's package has these `Records`, in `records.py`."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from pytest_olympus.pack.model import Pack
    from pytest_olympus.traces.model import Family


class Declared(NamedTuple):
    """What a pack's files say that a role runs on. `only_with` names what must be used for it to apply."""

    model: str | None
    effort: str | None
    tier: str | None = None
    only_with: str | None = None


class Records(Protocol):
    """The files in which a runtime records its sessions."""

    KIND: str
    """What it calls them, in the plural."""
    SUFFIX: str

    def lie_in(self, folder: Path) -> bool: ...

    def read(self, path: Path, root: str | None) -> Family:
        """`path` is a folder in which they lie, or one of them. `root` chooses among several root sessions."""

    def was_scripted(self, path: Path, sessions: Collection[str]) -> bool:
        """Whether our scripted model answered in any of these sessions, which `read` has found at `path`."""

    def roles(self, pack: Pack, root: str | None) -> Collection[str]:
        """The roles that a session on this pack can have. `root` is what the rules call a root that has no role."""

    def may_have_more_roles(self, pack: Pack) -> bool:
        """Whether the pack's code can register roles, which only the runtime sees."""

    def declared(self, pack: Pack, role: str, is_root: bool) -> list[Declared] | None:
        """None for a role that the pack's files do not know."""
