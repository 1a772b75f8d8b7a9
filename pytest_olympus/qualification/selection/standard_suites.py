"""Collects the suites that ship in the wheel, out of reach of the pack's own fixtures."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import pytest

from pytest_olympus.adapters import adapters
from pytest_olympus.pack.config.model import Config
from pytest_olympus.qualification import internals
from pytest_olympus.qualification.selection.profiles import BUILT_IN, MARKERS, selects


@dataclass(frozen=True)
class StandardSuite:
    """What is known of a suite without importing it. It is imported only if it can have a check in the run."""

    name: str
    module: str
    markers: tuple[str, ...]
    """The profile markers that its checks have."""
    keys: tuple[str, ...] = ()
    """The keys of olympus.yaml, if any, of which it needs one."""

    def is_configured(self, config: Config) -> bool:
        return not self.keys or any(getattr(config, key) for key in self.keys)

    def has_checks_in(self, profile: str | None) -> bool:
        return any(_may_select(profile, {marker}) for marker in self.markers)

    def lies_wholly_in(self, profile: str | None) -> bool:
        return all(_may_select(profile, {marker}) for marker in self.markers)


def standard_suites() -> list[StandardSuite]:
    return [
        StandardSuite("agents", "pytest_olympus.standard.agents", ("fast",)),
        StandardSuite("render", "pytest_olympus.standard.render", ("fast", "full"), keys=("render",)),
        StandardSuite("release", "pytest_olympus.standard.release", ("fast",), keys=("release",)),
        StandardSuite("checks", "pytest_olympus.standard.checks", MARKERS, keys=("checks",)),
        StandardSuite("installer", "pytest_olympus.standard.installer", ("full",), keys=("installer",)),
        StandardSuite("package", "pytest_olympus.standard.package", ("full",), keys=("package",)),
        StandardSuite("traces", "pytest_olympus.standard.traces", ("full",), keys=("rules", "traces")),
        *(StandardSuite(adapter.name, adapter.suite_module, ("runtime",)) for adapter in adapters()),
        StandardSuite("live", "pytest_olympus.standard.live", ("live",), keys=("live",)),
        StandardSuite("changes", "pytest_olympus.standard.changes", ("fast",)),
    ]


def _may_select(profile: str | None, markers: set[str]) -> bool:
    """A pack's own profile can select by any marker, so only a built-in one rules a check out early."""
    return profile not in BUILT_IN or selects(BUILT_IN[profile], markers)


class StandardModule(pytest.Module):
    """One module of a standard suite. Its node id is the suite's name, wherever the wheel is installed."""

    suite: StandardSuite
    profile: str | None

    def _getobj(self) -> ModuleType:
        return import_module(self.suite.module)

    def istestfunction(self, obj: object, name: str) -> bool:
        """Checks of other profiles are not even made."""
        if not super().istestfunction(obj, name):
            return False
        markers = {mark.name for mark in getattr(obj, "pytestmark", ())}.intersection(MARKERS)
        return not markers or _may_select(self.profile, markers)


def standard_modules(session: pytest.Session, suites: list[StandardSuite], profile: str | None) -> list[StandardModule]:
    shields = internals.fixture_shields(session)
    modules = []
    for suite in suites:
        spec = find_spec(suite.module)
        assert spec and spec.origin
        module = StandardModule.from_parent(session, path=Path(spec.origin), name=suite.name, nodeid=suite.name)
        module.suite, module.profile = suite, profile
        modules.append(module)
        for shield in shields:
            pytest.register_fixture(node=module, **shield)
    return modules
