"""The `expect` key: what the author says must be true of the pack."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from pytest_olympus.formats.lines import Lines, line_of
from pytest_olympus.pack.config.runtimes import require_known_runtime
from pytest_olympus.pack.config.section import Section, Text

Outcome = Literal["blocked", "asks", "runs"]

_ACTION_KINDS = ("shell", "write", "read", "mcp", "skill", "delegate")


class ExpectedAgent(Section):
    runtimes: Annotated[list[Text], msgspec.Meta(min_length=1)] | None = None
    mode: Literal["primary", "subagent", "all"] | None = None
    model: Text | None = None
    effort: Text | None = None
    delegates_to: list[Text] | None = None
    read_only: bool | Annotated[list[Text], msgspec.Meta(min_length=1)] | None = None
    sections: list[Text] = []
    max_context: Annotated[int, msgspec.Meta(ge=1)] | None = None

    def is_read_only_in(self, runtime: str) -> bool:
        """`read_only` may name the runtimes in which it holds."""
        if isinstance(self.read_only, list):
            return runtime in self.read_only
        return self.read_only is True


class ExpectedPermission(Section):
    agent: Text
    action: Text
    resource: Text
    effect: Literal["allow", "ask", "deny"]


class ExpectedAction(Section):
    """Something that an agent tries on the real runtime. Without `agent`, the default root agent tries it."""

    outcome: Outcome
    runtime: Text | None = None
    agent: Text | None = None
    shell: Text | None = None
    write: Text | None = None
    read: Text | None = None
    mcp: Text | None = None
    skill: Text | None = None
    delegate: Text | None = None
    arguments: dict[str, Any] = {}

    def __post_init__(self) -> None:
        if len(self._kinds()) != 1:
            raise ValueError(f"an action has exactly one of {', '.join(_ACTION_KINDS)}")
        if self.mcp is not None and "." not in self.mcp.strip("."):
            raise ValueError("write `mcp` as SERVER.TOOL")
        if self.arguments and self.mcp is None:
            raise ValueError("only an `mcp` action takes `arguments`")

    @property
    def kind(self) -> str:
        return self._kinds()[0]

    @property
    def target(self) -> str:
        """The command, the path or the name."""
        return str(getattr(self, self.kind))

    def _kinds(self) -> list[str]:
        return [kind for kind in _ACTION_KINDS if getattr(self, kind) is not None]


class Expect(Section):
    roster: Literal["exact"] | None = None
    agents: dict[str, ExpectedAgent] = {}
    permissions: list[ExpectedPermission] = []
    config: dict[str, dict[str, Any]] = {}
    actions: list[ExpectedAction] = []


def check_runtime_names(expect: Expect, file: Path, lines: Lines) -> None:
    """Raises `InputError` for an unknown runtime, of which nothing would be judged."""
    for name, keys in _named_runtimes(expect):
        require_known_runtime(name, f"expect.{keys[0]}", file, line_of(lines, ["expect", *keys]))


def _named_runtimes(expect: Expect) -> Iterator[tuple[str, tuple[str | int, ...]]]:
    for name in expect.config:
        yield name, ("config", name)
    for index, action in enumerate(expect.actions):
        if action.runtime:
            yield action.runtime, ("actions", index, "runtime")
    for agent, wanted in expect.agents.items():
        for name in wanted.runtimes or ():
            yield name, ("agents", agent, "runtimes")
        if isinstance(wanted.read_only, list):
            for name in wanted.read_only:
                yield name, ("agents", agent, "read_only")
