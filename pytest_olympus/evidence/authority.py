"""Who may do what and call whom, as the pack declares it: the matrix of the report."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol

from pytest_olympus.adapters import adapter_for

if TYPE_CHECKING:
    from pytest_olympus.evidence.record import Authority
    from pytest_olympus.pack.model import Pack


class AuthorityView(Protocol):
    def rows(self, pack: Pack) -> list[Authority]:
        """One row for each agent that the pack declares for this runtime."""

    def remarks(self, pack: Pack, agent: str, action: str, resource: str) -> Iterable[str]:
        """What `explain` says below a decision: the rules that were overruled, and what might mislead."""


def authority_of(pack: Pack) -> list[Authority]:
    return [row for name in pack.readings for row in adapter_for(name).authority.rows(pack)]
