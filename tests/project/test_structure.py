import ast
import re
import runpy
from importlib import import_module
from pathlib import Path

import pytest_olympus
from pytest_olympus.findings import Code, catalogue

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "pytest_olympus"
PYTEST = {"pytest", "_pytest", "xdist", "pluggy"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def private_uses(path):
    """Imports of `_pytest` and `gc`, and underscored attributes of objects that are pytest's or Python's."""
    yield from (name for name in imports(path) if name.partition(".")[0] in ("_pytest", "gc"))
    tree = ast.parse(path.read_bytes())
    uses_pytest = not PYTEST.isdisjoint(name.partition(".")[0] for name in imports(path))
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and str(node.value).startswith("_pytest"):
            yield node.value
        elif uses_pytest and isinstance(node, ast.Attribute) and re.match(r"_[a-z]", node.attr):
            if ast.unparse(node.value) not in ("self", "cls"):
                yield node.attr
        elif uses_pytest and isinstance(node, ast.Call):
            yield from re.findall(r"^(?:get|set|has)attr\(.*'(_[a-z]\w*)'", ast.unparse(node))


def test_one_module_touches_what_is_private_to_pytest():
    uses = {path.relative_to(PACKAGE).as_posix(): set(private_uses(path)) for path in PACKAGE.rglob("*.py")}
    assert {"gc", "_rootpath", "_pytest."} <= uses.pop("qualification/internals.py")
    assert {name: used for name, used in uses.items() if used} == {"plugin.py": {"_must_rewrite"}}


def test_the_exported_types_are_those_that_type_checkers_see():
    declared = [name.rpartition(".") for name in imports(PACKAGE / "__init__.pyi")]
    exported = {name: getattr(pytest_olympus, name) for name in pytest_olympus.__all__}
    assert exported == {name: getattr(import_module(module), name) for module, _, name in declared}
    assert not hasattr(pytest_olympus, "Nothing")


def test_the_olympus_pack_does_not_import_the_plugin():
    names = [name for path in (ROOT / "fixtures/olympus").rglob("*.py") for name in imports(path)]
    assert names
    assert [name for name in names if name.startswith("pytest")] == []


def test_the_plugin_knows_none_of_the_olympus_packs_names():
    roles = [path.stem for path in (ROOT / "fixtures/olympus/.opencode/agents").glob("*.md")]
    pattern = re.compile(
        rf"\b({'|'.join(roles)}|gpt-6\S*(luna|sol)|MANAGED_FILE_\w+|INSTALL_CONFLICT)\b", re.IGNORECASE
    )
    files = [path for path in PACKAGE.rglob("*.*") if path.suffix != ".pyc"]
    assert [(path.name, found[0]) for path in files if (found := pattern.search(path.read_text("utf-8")))] == []


def test_no_two_suites_share_a_code():
    declared = [
        value.name
        for path in PACKAGE.rglob("codes.py")
        for value in runpy.run_path(str(path)).values()
        if isinstance(value, Code)
    ]
    assert sorted(declared) == sorted(catalogue())
