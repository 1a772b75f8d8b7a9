"""What the views say of the agents' first requests."""

from __future__ import annotations

from pytest_olympus.evidence.record import CONTEXT_PARTS, ContextCost, Record

EXPLANATION = "Characters of instructions and tools in each agent's first request, without its task."
COLUMNS = ("Agent", "Runtime", "Total", *(label[0].upper() + label[1:] for label in CONTEXT_PARTS.values()))


def costs_of(record: Record) -> list[ContextCost]:
    """One for each agent of each runtime, heaviest first. Of an agent's several installs, the heaviest stands."""
    costs = [cost for check in record.checks for cost in check.context]
    heaviest: dict[tuple[str, str], ContextCost] = {}
    for cost in sorted(costs, key=lambda cost: (-cost.total, cost.runtime, cost.agent)):
        heaviest.setdefault((cost.runtime, cost.agent), cost)
    return list(heaviest.values())


def figures(cost: ContextCost) -> list[str]:
    """The cells of a row, from "Total" on."""
    return [f"{cost.total:,}", *(f"{cost.parts.get(part, 0):,}" for part in CONTEXT_PARTS)]


def summary(record: Record) -> str | None:
    costs = costs_of(record)
    if not costs:
        return None
    most, least = costs[0], costs[-1]
    who = f"{most.agent} on {most.runtime}"
    if len(costs) == 1:
        return f"First request of {who}: {most.total:,} characters ({most.breakdown})."
    return f"First requests: {least.total:,} to {most.total:,} characters. Most: {who} ({most.breakdown})."
