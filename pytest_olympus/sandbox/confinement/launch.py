"""What it takes to start one command under confinement."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Launch:
    """`prefix` goes before the command. `descriptors` and `call_filter` are for the keeper's `_confine`.

    Once the command has started, `refused` grows by each path that it was kept from writing, where that is known.
    """

    prefix: tuple[str, ...] = ()
    descriptors: tuple[int, ...] = ()
    call_filter: tuple[int, bytes] | None = None
    refused: list[str] = field(default_factory=list)
