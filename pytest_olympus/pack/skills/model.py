"""A skill as one runtime loads it."""

from __future__ import annotations

from dataclasses import dataclass

from pytest_olympus.pack.files import PackFile


@dataclass(frozen=True)
class Skill:
    """`id` is what the runtime calls it by: its folder's name, or its `name`.

    It is `offered` if the model is told of it, and not only listed.
    """

    id: str
    name: str
    description: str | None
    offered: bool
    runtime: str
    source: PackFile

    @property
    def file(self) -> str:
        return self.source.name
