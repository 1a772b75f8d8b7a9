"""The API page names what the package exports, and nothing that is not there."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest_olympus
from pytest_olympus import runtimes

PAGE = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")


def names_in(cell):
    return re.findall(r"`(\w+)`", cell)


def has_member(kind, name):
    """Also a field with no default, and an attribute that is only set on `self`."""
    if hasattr(kind, name):
        return True
    sources = [inspect.getsource(base) for base in kind.__mro__ if base.__module__.startswith("pytest_olympus")]
    return any(re.search(rf"^    {name}: |self\.{name}\b", source, re.MULTILINE) for source in sources)


def test_the_page_has_each_exported_type_and_only_real_members():
    rows = dict(re.findall(r"^\| \[`(\w+)`\].*\|(.*)\|$", PAGE, re.MULTILINE))
    assert sorted(rows) == sorted(pytest_olympus.__all__)
    for name, members in rows.items():
        kind = getattr(pytest_olympus, name)
        assert [member for member in names_in(members) if not has_member(kind, member)] == [], name


def test_the_other_imports_exist_and_include_every_step():
    rows = dict(re.findall(r"^\| `(pytest_olympus[\w.]+)` \|(.*)\|$", PAGE, re.MULTILINE))
    assert sorted(names_in(rows["pytest_olympus.runtimes"])) == sorted(runtimes.__all__)
    for module, names in rows.items():
        assert [name for name in names_in(names) if not hasattr(import_module(module), name)] == [], module
