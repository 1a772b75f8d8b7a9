"""The `max_context` entries of `expect`."""

from __future__ import annotations

from pytest_olympus.pack.config.setup import Setup


def context_budgets(setup: Setup) -> dict[str, int]:
    """By agent, for those that have one."""
    budgets = {}
    for name, expected in setup.config.expect.agents.items():
        if budget := getattr(expected, "max_context", None):
            budgets[name] = budget
    return budgets
