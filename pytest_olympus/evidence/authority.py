"""Who may do what and call whom, as the pack declares it: the matrix of the report."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from pytest_olympus.adapters import adapter_for

if TYPE_CHECKING:
    from pytest_olympus.evidence.record import Authority
    from pytest_olympus.pack.model import Pack


class AuthorityRows(Protocol):
    def rows(self, pack: Pack) -> list[Authority]:
        """One row for each agent that the pack declares for this runtime."""


def authority_of(pack: Pack) -> list[Authority]:
    return [row for name in pack.readings for row in adapter_for(name).authority.rows(pack)]
