"""How much more or less of the pack's own text each agent's first request holds."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.adapters import adapters
from pytest_olympus.pack.diff.change import paired
from pytest_olympus.pack.model import Pack


def size_changes(before: Pack, after: Pack) -> Iterator[str]:
    """One line for each change, with all the agents that it is the same for."""
    for adapter in adapters():
        names: dict[str, list[str]] = {}
        for name, old, new in paired(adapter.diff.own_text(before), adapter.diff.own_text(after)):
            if new is not None and (text := _described(old or {}, new)):
                names.setdefault(text if old is not None else f"new, {text}", []).append(name)
        for text, same in names.items():
            yield f"{adapter.title} {', '.join(same)}: {text}"


def _described(old: dict[str, int], new: dict[str, int]) -> str | None:
    parts = []
    for part, size in new.items():
        if difference := size - old.get(part, 0):
            parts.append(f"{part} {difference:+,}")
    if not parts:
        return None
    return f"{sum(new.values()) - sum(old.values()):+,} characters ({', '.join(parts)})"
