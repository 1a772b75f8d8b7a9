"""All that we know of a runtime lies in its package, and the packages are built alike."""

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

# The parts of a runtime's package. Each may import those in earlier rows, and no shared package above its row's.
LAYERS = [
    ({"versions", "codes"}, "formats"),
    ({"adapter"}, "formats"),
    ({"layout"}, "pack"),
    ({"reader"}, "pack"),
    ({"reading", "expectations", "diff"}, "pack"),
    ({"mock"}, "sandbox"),
    ({"installing"}, "installers"),
    ({"traces"}, "traces"),
    ({"driver"}, "runtimes"),
    ({"checks", "records"}, "runtimes"),
    ({"authority"}, "evidence"),
    ({"fixtures"}, "standard"),
    ({"suite"}, "standard"),
    ({"adoption", "doctor"}, "adoption"),
]
SHARED = ["formats", "pack", "sandbox", "installers", "traces", "runtimes", "evidence", "release"]
SHARED += ["qualification", "fixtures", "standard", "adoption", "cli"]
# Only OpenCode has a mock that answers from the installed files.
OPTIONAL = {"mock"}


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


def modules_of(runtime):
    return [module for module in MODULES if module.startswith(f"{runtime}.")]


def row_of(part):
    return next(index for index, (parts, _) in enumerate(LAYERS) if part in parts)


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
    assert parts | OPTIONAL == set().union(*(parts for parts, _ in LAYERS))


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_imports_run_one_way_within_a_runtime_and_never_to_another(runtime):
    wrong = []
    for module in modules_of(runtime):
        own = module.split(".")[1]
        too_high = SHARED[SHARED.index(LAYERS[row_of(own)][1]) + 1 :]
        for other in imported_by(module):
            package, part, *_ = f"{other}.".split(".")
            if package == runtime:
                is_wrong = part != own and row_of(part) >= row_of(own)
            else:
                is_wrong = package in RUNTIMES or package in too_high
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
