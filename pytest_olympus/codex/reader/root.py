"""The root thread, which has no role of its own in Codex."""

from __future__ import annotations

from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.context_budgets import context_budgets


def root_name(config: Config) -> str:
    """What traces and `expect` call it."""
    return (config.rules and config.rules.root) or "root"


def root_budget(setup: Setup) -> int | None:
    return context_budgets(setup).get(root_name(setup.config))
