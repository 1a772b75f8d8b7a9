"""Collects the suites that ship in the wheel, out of reach of the pack's own fixtures."""

from __future__ import annotations

import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from pytest_olympus.qualification.profiles import BUILT_IN, MARKERS, selects

SUITES = ("agents", "render", "release", "checks", "installer", "traces", "opencode", "codex", "changes")

_PACKAGE = "pytest_olympus.standard"
_TRUSTED = ("_pytest.", "xdist.", "pytest_olympus.")


class StandardModule(pytest.Module):
    """One module of a standard suite. Its node id is the suite's name, wherever the wheel is installed."""

    profile: str | None = None
    has_checks_in_profile = False
    has_checks_outside_profile = False

    def _getobj(self) -> ModuleType:
        return import_module(f"{_PACKAGE}.{self.path.stem}")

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
    folder = Path(import_module(_PACKAGE).__path__[0])
    names = sorted(module.name for module in pkgutil.iter_modules([str(folder)]))
    shields = _shields(session)
    modules = []
    for suite in suites:
        for name in names:
            if name.partition("_")[0] == suite:
                module = StandardModule.from_parent(session, path=folder / f"{name}.py", name=suite, nodeid=suite)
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
