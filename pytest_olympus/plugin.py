"""Options, markers and hooks. Nothing heavy is imported, and nothing happens, until an option or marker asks."""

from __future__ import annotations

from collections.abc import Generator
from importlib import import_module

import pytest

from pytest_olympus.adapters import adapters

_FIXTURES = (
    "fixtures.pack",
    "fixtures.evidence",
    "fixtures.sandbox",
    "fixtures.guard",
    "fixtures.runtimes",
    "fixtures.traces",
    "fixtures.live",
)
_MARKERS = (
    "fast: a check of the FAST profile, which may use files and read-only commands",
    "full: a check of the FULL profile, which may use disposable projects, homes, history and mock commands",
    "runtime: a check of the RUNTIME profile, which may use the real runtimes",
    "live: a check of the LIVE profile, which may pay a real model through the live_case fixture",
    "olympus_suite(name): the suite of this check; by default its folder or file name",
    "olympus_inputs(*globs): all the files that this check reads, relative to the source",
    "olympus_depends(inputs): for the standard suites: inputs(pack, **parameters) names all that a check depends on",
    "olympus_documents: this check judges documents, so it runs when only documents changed",
    "olympus_requires(*tools, ref=None, platform=None): without these the check is NOT RUN",
    "olympus_each(argname, select): one check for each entry of select(pack), and none if there is none",
    "olympus_when(predicate): no check unless predicate(pack); write olympus_when.with_args(predicate)",
)
_OPTIONS: tuple[tuple[str, str | None, str, dict[str, object]], ...] = (
    ("profile", "NAME", "qualify the agent pack: FAST, FULL, RUNTIME, LIVE, or one from olympus.yaml", {}),
    ("suite", "NAME", "narrow the run to a suite or a check id; may be repeated", {"action": "append"}),
    ("changed", "BASE", "only what the changes since BASE (HEAD) can affect", {"nargs": "?", "const": "HEAD"}),
    ("source", "DIR", "where the pack is, if not here and not named by olympus.yaml", {}),
    ("config", "FILE", "use this file as olympus.yaml", {}),
    ("ref", "REF", "qualify a clone at REF, whatever is checked out", {}),
    ("evidence", "DIR", "where the evidence bundle goes (default: a new folder under .olympus/)", {}),
    ("reuse", None, "skip checks that already passed on the same inputs", {"action": "store_const", "const": True}),
)


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    # pytest would rewrite the asserts of this whole package, and so compile it afresh in every run that may not write
    # bytecode, as in most containers. Naming the fixture modules in `pytest_plugins` would do the same to them.
    # This private name alone is not in `qualification.internals`, whose import would pay the cost that it saves.
    getattr(pluginmanager.rewrite_hook, "_must_rewrite", set()).discard(__package__)
    for name in _FIXTURES:
        pluginmanager.register(import_module(f"{__package__}.{name}"))
    for adapter in adapters():
        pluginmanager.register(import_module(adapter.fixtures_module))


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    group = parser.getgroup("olympus", "qualifying agent packs")
    for name, metavar, text, more in _OPTIONS:
        group.addoption(f"--olympus-{name}", metavar=metavar, help=text, **more)
    group.addoption("--olympus-spec", help="==SUPPRESS==")
    config = pluginmanager.get_plugin("pytestconfig")
    if isinstance(config, pytest.Config) and any(arg.startswith("--olympus-") for arg in config.invocation_params.args):
        from pytest_olympus.qualification.internals import forget_required_plugins

        forget_required_plugins(config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None]:
    given = early_config.known_args_namespace
    if given.olympus_spec:
        from pytest_olympus.qualification.startup.session import enter

        with enter(early_config):
            return (yield)
    wants_help = {"-h", "--help"}.intersection(early_config.invocation_params.args)
    if any(getattr(given, f"olympus_{name}") is not None for name, *_ in _OPTIONS) and not wants_help:
        from pytest_olympus.qualification.startup.handover import hold_back

        hold_back(early_config, args)
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    for marker in _MARKERS:
        config.addinivalue_line("markers", marker)
