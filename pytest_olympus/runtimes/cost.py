"""Weighs an agent's first request: the characters of its instructions and tools, without its task."""

from __future__ import annotations

import functools
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pytest_olympus.evidence.record import ContextCost, ContextPart
from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.context_budgets import context_budgets
from pytest_olympus.sandbox.folders import without_work_folders

Sections = Sequence[tuple[ContextPart, str]]
"""Regular expressions for the sections of a text, each with the part that it belongs to."""


class Scales:
    """Adds up a request by part. Each character counts once, and a temporary path always counts the same."""

    def __init__(self, project: Path) -> None:
        self._folder = project
        self.parts: Counter[ContextPart] = Counter()

    def add_text(self, text: str, rest: ContextPart, sections: Sections = ()) -> None:
        """Each of the `sections` is cut out in turn, and what is left belongs to `rest`."""
        self.parts.update(_lengths(text, self._folder, rest, tuple(sections)))

    def add_prompt(self, text: str, prompt: str | None) -> str:
        """Count the prompt if `text` holds it. Returns the text without it."""
        if not prompt or not prompt.strip():
            return text
        for form in (prompt.strip(), prompt.strip().replace("\r\n", "\n")):
            if form in text:
                self.add_text(form, "prompt")
                return text.replace(form, "", 1)
        return text

    def add_tool(self, tool: Mapping[str, Any], part: ContextPart, sections: Sections = ()) -> None:
        """A description counts as the text that it is, and the rest of a tool as compact JSON."""
        self.add_text(tool.get("description") or "", part, sections)
        schema = {key: value for key, value in tool.items() if key != "description"}
        self.add_text(json.dumps(schema, ensure_ascii=False, separators=(",", ":")), part)


# Most of a request is the same for every agent of a pack.
@functools.lru_cache(maxsize=128)
def _lengths(text: str, project: Path, rest: ContextPart, sections: Sections) -> Mapping[ContextPart, int]:
    lengths: Counter[ContextPart] = Counter()
    text = without_work_folders(text, project)
    for part, pattern in sections:
        remainder = re.sub(pattern, "", text, flags=re.DOTALL | re.MULTILINE)
        lengths[part] += len(text) - len(remainder)
        text = remainder
    lengths[rest] += len(text)
    return lengths


def judge_cost(setup: Setup, cost: ContextCost) -> Iterator[Finding]:
    """Hold the cost to the agent's `max_context`, if it has one."""
    budget = context_budgets(setup).get(cost.agent)
    if budget is None or cost.total <= budget:
        return
    message = (
        f"the first request of {cost.agent!r} has {cost.total:,} characters, and `max_context` is "
        f"{budget:,}: {cost.breakdown}"
    )
    yield codes.CONTEXT_OVER_BUDGET.error(message, *setup.place("expect", "agents", cost.agent, "max_context"))
