"""Collects the suites that ship in the wheel, out of reach of the pack's own fixtures."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from pytest_olympus.qualification.selection.profiles import BUILT_IN, MARKERS, selects

SUITES = {
    "agents": "pytest_olympus.standard.agents",
    "render": "pytest_olympus.standard.render",
    "release": "pytest_olympus.standard.release",
    "checks": "pytest_olympus.standard.checks",
    "installer": "pytest_olympus.standard.installer",
    "traces": "pytest_olympus.standard.traces",
    "opencode": "pytest_olympus.opencode.suite",
    "codex": "pytest_olympus.codex.suite",
    "changes": "pytest_olympus.standard.changes",
}
"""The module of each standard suite."""

_TRUSTED = ("_pytest.", "xdist.", "pytest_olympus.")


class StandardModule(pytest.Module):
    """One module of a standard suite. Its node id is the suite's name, wherever the wheel is installed."""

    profile: str | None = None
    has_checks_in_profile = False
    has_checks_outside_profile = False

    def _getobj(self) -> ModuleType:
        return import_module(SUITES[self.name])

    def istestfunction(self, obj: object, name: str) -> bool:
        """Checks of other profiles are not even made: a large pack has thousands."""
        if not super().istestfunction(obj, name):
            return False
        markers = {mark.name for mark in (*self.own_markers, *getattr(obj, "pytestmark", ()))}.intersection(MARKERS)
        if markers and self.profile in BUILT_IN and not selects(BUILT_IN[self.profile], markers):
            self.has_checks_outside_profile = True
            return False
        self.has_checks_in_profile = True
        return True


def standard_modules(session: pytest.Session, suites: list[str], profile: str | None) -> list[StandardModule]:
    shields = _shields(session)
    modules = []
    for suite in suites:
        spec = find_spec(SUITES[suite])
        assert spec and spec.origin
        module = StandardModule.from_parent(session, path=Path(spec.origin), name=suite, nodeid=suite)
        module.profile = profile
        modules.append(module)
        for shield in shields:
            pytest.register_fixture(node=module, **shield)
    return modules


def _shields(session: pytest.Session) -> list[dict[str, Any]]:
    """Fixtures that undo, for one node, what conftests and plugins have overridden or made automatic everywhere."""
    fixtures = session._fixturemanager
    automatic = set(fixtures._getautousenames(session))
    shields = []
    for name in {definition.argname for definition in fixtures._get_all_fixture_defs_for_node(session)}:
        definitions = fixtures.getfixturedefs(name, session) or ()
        ours = [definition for definition in definitions if definition.func.__module__.startswith(_TRUSTED)]
        if ours and ours[-1] is not definitions[-1]:
            shields.append({"name": name, "func": ours[-1].func, "scope": ours[-1].scope})
        elif not ours and name in automatic:
            shields.append({"name": name, "func": lambda: None, "scope": "session"})
    return shields
