"""The `expect` key: what the author says must be true of the pack."""

from __future__ import annotations

from typing import Literal

from pytest_olympus.pack.config.section import Section, Text


class ExpectedAgent(Section):
    mode: Literal["primary", "subagent", "all"] | None = None
    model: Text | None = None
    effort: Text | None = None
    delegates_to: list[Text] | None = None


class ExpectedPermission(Section):
    agent: Text
    action: Text
    resource: Text
    effect: Literal["allow", "ask", "deny"]


class Expect(Section):
    agents: dict[str, ExpectedAgent] = {}
    permissions: list[ExpectedPermission] = []
