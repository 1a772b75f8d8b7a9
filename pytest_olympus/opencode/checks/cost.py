"""What makes up an agent's first request in OpenCode."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pytest_olympus.evidence.record import ContextCost
from pytest_olympus.findings import Finding
from pytest_olympus.opencode.adapter import ADAPTER
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.runtimes.cost import Scales, Sections, judge_cost
from pytest_olympus.runtimes.request import Request, strings_in


def weigh(context: OpenCodeContext, agent: str, prompt: str | None, request: Request) -> Iterator[Finding]:
    """Record the cost, and hold it to its budget. What a plugin adds counts as the runtime's."""
    scales = Scales(context.folder)
    servers = [re.sub(r"[^\w-]", "_", name) for name in context.installed.mcp]
    scales.add_text(scales.add_prompt(request.instructions, prompt), "runtime", _sections(servers))
    for item in request.body["input"]:
        if item.get("role") in ("system", "developer"):
            scales.add_text("".join(strings_in(item)), "runtime", _sections(servers))
    prefixes = tuple(f"{server}_" for server in servers)
    for tool in request.body.get("tools", ()):
        scales.add_tool(tool, "mcp" if tool.get("name", "").startswith(prefixes) else "tools")
    cost = ContextCost(ADAPTER.name, agent, context.scope, dict(+scales.parts))
    context.runtime.keep_cost(cost)
    return judge_cost(context.pack.setup, cost)


def _sections(servers: list[str]) -> Sections:
    """The instruction files come first, since they may quote any of the marks. In Code Mode, tools are listed here."""
    return [
        ("instructions", r"^Instructions from: .*(?=^Today's date: )"),
        ("skills", r"^Skills provide specialized .*?^</available_skills>$"),
        ("mcp", r"^<mcp_instructions>$.*?^</mcp_instructions>$"),
        *(("mcp", rf"^- {re.escape(server)} \(\d+ tool[^\n]*\n(?:[ }}][^\n]*\n)*") for server in servers),
        ("tools", r"^# Code Mode$.*?^## Code Mode tools[^\n]*\n\n(?:[- }][^\n]*\n)*"),
    ]
