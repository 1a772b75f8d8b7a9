"""What makes up a thread's first request in Codex."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pytest_olympus.codex.adapter import ADAPTER
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.driver.dialect import offered
from pytest_olympus.evidence.record import ContextCost, ContextPart
from pytest_olympus.runtimes.cost import Scales, Sections
from pytest_olympus.runtimes.request import Request

_SECTIONS: Sections = [
    ("instructions", r"\A# AGENTS\.md instructions.*"),
    ("skills", r"^<skills_instructions>.*</skills_instructions>"),
    ("mcp", r"^- mcp__[^\n]*\n"),
    ("tools", r"\A<tools>.*</tools>"),
]
_MCP_IN_SCRIPT_TOOL: Sections = [("mcp", r"^### `mcp__.*?(?=^##+ |\Z)")]
# Their lengths differ from one machine to the next.
_OF_THIS_MACHINE = re.compile(r"(?<=<timezone>)[^<]*|(?<=<shell>)[^<]*")
# The root that a batch shares has a higher cap than the pack's, which must not change a role's cost.
_SLOTS = " available concurrency slots"
_CAP = re.compile(rf"\d+(?={_SLOTS}| agents can be active at once)")


def weigh(context: CodexContext, role: str | None, request: Request) -> ContextCost:
    """Record the cost of a role, or with None of the root."""
    config = context.installed.config
    settings = {**config.settings, **(context.role(role).settings if role else {})}
    scales = Scales(context.folder)
    for index, text in enumerate(_texts(request)):
        rest: ContextPart = "runtime"
        if text.strip() == str(settings.get("developer_instructions", "")).strip():
            rest = "prompt"
        elif index == 0 and config.get("model_instructions_file"):
            rest = "prompt"  # the file takes the place of Codex's own text, which comes first
        if text.startswith("<environment_context>"):
            scales.add_text(_OF_THIS_MACHINE.sub("", text), "runtime")
        elif rest == "runtime":
            scales.add_text(_CAP.sub("0", text) if _SLOTS in text else text, rest, _SECTIONS)
        else:
            scales.add_text(text, rest)
    for name, tool in offered(request.body):
        scales.add_tool(tool, "mcp" if name.startswith("mcp__") else "tools", _MCP_IN_SCRIPT_TOOL)
    install = f"{context.scope}, profile {context.profile}" if context.profile else context.scope
    cost = ContextCost(ADAPTER.name, role or context.service.root, install, dict(+scales.parts))
    context.runtime.keep_cost(cost)
    return cost


def _texts(request: Request) -> Iterator[str]:
    """Each piece of text before the task, which is the last message."""
    if request.body.get("instructions"):
        yield request.body["instructions"]
    messages = [item for item in request.body["input"] if item["type"] in ("message", "agent_message")]
    task = max((index for index, item in enumerate(messages) if item.get("role") != "developer"), default=None)
    for index, message in enumerate(messages):
        if index != task:
            yield from (part.get("text", "") for part in message["content"])
