"""The `max_context` entries of `expect`."""

from __future__ import annotations

from pytest_olympus.pack.config.setup import Setup


def context_budgets(setup: Setup) -> dict[str, int]:
    """By agent, for those that have one."""
    agents = setup.config.expect.agents
    return {name: expected.max_context for name, expected in agents.items() if expected.max_context}
