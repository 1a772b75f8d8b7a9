"""Hooks that a pack's conftest.py, or another plugin, can implement."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_olympus.traces.judge import OwnRule


@pytest.hookspec
def pytest_olympus_trace_rules(config: pytest.Config) -> Mapping[str, OwnRule] | None:
    """Give the pack's own rules, by name. They judge wherever the built-in rules do.

    A rule takes a `Family` and yields a `Breach(code, message, *events)` for each fault. It raises `NotRun` if the
    family does not show what it needs. List the names under `rules.own` too, so that a rule whose hook is not
    loaded is NOT RUN instead of being passed over.
    """
