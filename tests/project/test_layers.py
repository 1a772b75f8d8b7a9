"""Imports run one way, all that we know of a runtime lies in its package, and those packages are built alike."""

import ast
import graphlib
import re
from functools import cache
from pathlib import Path

import pytest

from pytest_olympus.adapters import adapters

PACKAGE = Path(__file__).parents[2] / "pytest_olympus"
RUNTIMES = [adapter.name for adapter in adapters()]
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}

# The registry, the package's own description and exports, and the documented attributes of `pack`.
MAY_NAME_RUNTIMES = {"adapters", "__init__", "pack.model"}

# The shared packages. Each may import those in earlier rows. Other modules at the top, such as `errors`, come first.
LIBRARIES = ["formats", "pack", "sandbox", "traces", "evidence", "installers", "runtimes", "live", "release"]
SHARED_LAYERS = [
    *({name} for name in LIBRARIES),
    {"qualification", "fixtures", "hooks", "plugin"},
    {"standard"},
    {"adoption"},
    {"cli"},
]

# The parts of a runtime's package. Each may import those in earlier rows, and no shared package above its row's.
RUNTIME_LAYERS = [
    ({"versions", "codes"}, "formats"),
    ({"adapter"}, "formats"),
    ({"layout"}, "pack"),
    ({"reader"}, "pack"),
    ({"reading", "expectations", "diff"}, "pack"),
    ({"mock"}, "sandbox"),
    ({"user"}, "installers"),
    ({"installing"}, "installers"),
    ({"traces"}, "traces"),
    ({"driver"}, "runtimes"),
    ({"checks", "records"}, "runtimes"),
    ({"live"}, "live"),
    ({"authority"}, "evidence"),
    ({"fixtures"}, "standard"),
    ({"suite"}, "standard"),
    ({"adoption", "doctor"}, "adoption"),
]
# Only OpenCode has a mock that answers from the installed files.
OPTIONAL = {"mock"}
PYTEST_IMPORT = r"(?:import|from) (?:_?pytest|xdist|pluggy)\b"


def executed(node):
    """The nodes below this one, less those that only a type checker sees."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING":
            continue
        yield child
        yield from executed(child)


@cache
def nodes_of(module):
    return list(executed(ast.parse(MODULES[module].read_bytes())))


def imported_by(module):
    """Our own modules that it imports, at the top or within a function."""
    found = set()
    for node in nodes_of(module):
        if isinstance(node, ast.ImportFrom) and node.module.startswith(PACKAGE.name):
            for alias in node.names:
                name = f"{node.module}.{alias.name}".partition(".")[2]
                found.add(name if name in MODULES else name.rpartition(".")[0] or "__init__")
    return found


def modules_of(package):
    return [module for module in MODULES if module.startswith(f"{package}.")]


def row_of(part):
    return next(index for index, (parts, _) in enumerate(RUNTIME_LAYERS) if part in parts)


def level_of(module):
    """Its row among the shared packages. For a runtime's module, the last row that it may import."""
    package, part, *_ = f"{module}.".split(".")
    if package in RUNTIMES and part:
        package = RUNTIME_LAYERS[row_of(part)][1]
    return next((index for index, names in enumerate(SHARED_LAYERS) if package in names), -1)


def test_every_package_has_its_place_in_the_order():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py") if level_of(path.parent.name) < 0} == {*RUNTIMES}


def test_shared_code_imports_one_way_and_no_runtimes_package():
    wrong = []
    for module in MODULES:
        if module.partition(".")[0] not in RUNTIMES:
            for other in imported_by(module):
                if level_of(other) > level_of(module) or other.partition(".")[0] in RUNTIMES:
                    wrong.append(f"{module} imports {other}")
    assert wrong == []


def test_the_sandbox_knows_nothing_of_packs():
    imported = {other for module in modules_of("sandbox") for other in imported_by(module)}
    assert imported
    assert [other for other in imported if other.partition(".")[0] == "pack"] == []


def test_the_libraries_do_without_pytest():
    wrong = []
    for module in MODULES:
        for node in nodes_of(module) if level_of(module) < len(LIBRARIES) else ():
            if isinstance(node, ast.Import | ast.ImportFrom) and re.match(PYTEST_IMPORT, ast.unparse(node)):
                wrong.append(module)
    assert wrong == []


def test_outside_its_package_no_runtime_is_named():
    named = []
    for path in PACKAGE.rglob("*.*"):
        name = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        if path.suffix == ".pyc" or name.partition(".")[0] in RUNTIMES or name in MAY_NAME_RUNTIMES:
            continue
        for number, line in enumerate(path.read_text("utf-8").lower().splitlines(), 1):
            if any(runtime in line for runtime in RUNTIMES):
                named.append(f"{path.relative_to(PACKAGE)}:{number}")
    assert named == []


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_every_runtimes_package_has_the_same_parts(runtime):
    parts = {module.split(".")[1] for module in modules_of(runtime)}
    assert parts | OPTIONAL == set().union(*(parts for parts, _ in RUNTIME_LAYERS))


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_imports_run_one_way_within_a_runtime_and_never_to_another(runtime):
    wrong = []
    for module in modules_of(runtime):
        own = module.split(".")[1]
        for other in imported_by(module):
            package, part, *_ = f"{other}.".split(".")
            if package == runtime:
                is_wrong = part != own and row_of(part) >= row_of(own)
            else:
                is_wrong = package in RUNTIMES or level_of(other) > level_of(module)
            if is_wrong:
                wrong.append(f"{module} imports {other}")
    assert wrong == []


def test_there_is_no_import_circle():
    order = graphlib.TopologicalSorter({module: imported_by(module) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_runtimes_version_numbers_stand_in_one_module(runtime):
    stray = []
    for module in modules_of(runtime):
        for node in nodes_of(module):
            if isinstance(node, ast.Constant) and re.fullmatch(r"[<>=v]*\d+\.\d+\.\d+", str(node.value)):
                stray.append(module)
    assert set(stray) <= {f"{runtime}.versions"}
