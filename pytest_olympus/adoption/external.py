"""The parts of a pack that need the network, which `external` decides about."""

from __future__ import annotations

from pytest_olympus.adapters import adapters
from pytest_olympus.pack.model import Pack


def external_parts(pack: Pack) -> list[str]:
    parts = [part for adapter in adapters() for part in adapter.adoption.external_parts(pack)]
    return list(dict.fromkeys(parts))
