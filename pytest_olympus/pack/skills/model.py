"""A skill as one runtime loads it."""

from __future__ import annotations

from dataclasses import dataclass

from pytest_olympus.pack.files import PackFile, Runtime


@dataclass(frozen=True)
class Skill:
    """`id` is what the runtime calls it by: its folder in OpenCode, and its `name` in Codex.

    It is `offered` if the model is told of it, and not only listed.
    """

    id: str
    name: str
    description: str | None
    offered: bool
    runtime: Runtime
    source: PackFile

    @property
    def file(self) -> str:
        return self.source.name
