"""All that leans on what pytest, its plugins and Python do not promise: private names, patches and message texts.

When a release of pytest breaks a qualification, look here first. This module must be importable with any pytest, so
that `check_pytest` can say what is wrong.
"""

from __future__ import annotations

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

import pytest

_OLDEST = (9, 2)
_WRITER = "_pytest._io.terminalwriter:TerminalWriter"
_CONFTEST_FAILURE = "_pytest.config:ConftestImportFailure"
_COMPILE_EXPRESSION = "_pytest.mark.expression:Expression.compile"
_NEEDED = (
    _WRITER,
    _CONFTEST_FAILURE,
    _COMPILE_EXPRESSION,
    "_pytest.fixtures:FixtureManager._getautousenames",
    "_pytest.fixtures:FixtureManager._get_all_fixture_defs_for_node",
    "_pytest.fixtures:FixtureManager.getfixturedefs",
    "_pytest.capture:CaptureManager.read_global_capture",
)
_TRUSTED_FIXTURES = ("_pytest.", "xdist.", "pytest_olympus.")


def check_pytest() -> None:
    """Raises `pytest.UsageError` unless this pytest has all that a qualification needs."""
    for name in _NEEDED:
        _imported(name)
    if pytest.version_tuple[:2] < _OLDEST:
        raise _unsupported("what a qualification needs")


def _imported(name: str) -> Any:
    try:
        return resolve_name(name)
    except (ImportError, AttributeError):
        raise _unsupported(name) from None


def _attribute(owner: object, name: str) -> Any:
    try:
        return attrgetter(name)(owner)
    except AttributeError:
        raise _unsupported(f"{type(owner).__name__}.{name}") from None


def _unsupported(missing: str) -> pytest.UsageError:
    oldest = ".".join(map(str, _OLDEST))
    if pytest.version_tuple[:2] < _OLDEST:
        return pytest.UsageError(
            f"pytest-olympus needs pytest {oldest} or later, and this is {pytest.__version__}; upgrade pytest"
        )
    return pytest.UsageError(
        f"pytest {pytest.__version__} lacks {missing}, which this pytest-olympus needs; "
        f"upgrade pytest-olympus, or install pytest {oldest}"
    )


# Options and start-up


def parse_options(config: pytest.Config, args: list[str]) -> Namespace:
    options: Namespace = _attribute(config, "_parser").parse_known_args(args)
    return options


def forget_required_plugins(config: pytest.Config) -> None:
    """pytest enforces the ini file's `required_plugins` before any hook could replace that file."""
    _attribute(config, "_inicache")["required_plugins"] = []


def set_root(config: pytest.Config, root: Path) -> None:
    """`--rootdir` cannot serve, since a remote worker finds its root only after it has started."""
    _attribute(config, "_rootpath")
    config._rootpath = root


def conftest_failure(error: BaseException) -> tuple[Path, BaseException] | None:
    """The conftest and what it raised, if `error` says that one could not be imported."""
    if isinstance(error, _imported(_CONFTEST_FAILURE)):
        return _attribute(error, "path"), _attribute(error, "cause")
    return None


@cache
def marker_expression(text: str) -> Callable[[Callable[..., bool]], bool]:
    """Compiles the language of `-m`. Raises `SyntaxError`."""
    evaluate: Callable[[Callable[..., bool]], bool] = _imported(_COMPILE_EXPRESSION)(text).evaluate
    return evaluate


def fixture_shields(session: pytest.Session) -> list[dict[str, Any]]:
    """Fixtures that undo, for one node, what conftests and plugins have overridden or made automatic everywhere.

    Each is given as arguments for `pytest.register_fixture`.
    """
    fixtures = _attribute(session, "_fixturemanager")
    automatic = set(fixtures._getautousenames(session))
    shields = []
    for name in {definition.argname for definition in fixtures._get_all_fixture_defs_for_node(session)}:
        definitions = list(fixtures.getfixturedefs(name, session) or ())
        ours = [definition for definition in definitions if definition.func.__module__.startswith(_TRUSTED_FIXTURES)]
        if ours and ours[-1] is not definitions[-1]:
            shields.append({"name": name, "func": ours[-1].func, "scope": ours[-1].scope})
        elif not ours and name in automatic:
            shields.append({"name": name, "func": lambda: None, "scope": "session"})
    return shields


def send_no_packages_to_workers(config: pytest.Config) -> None:
    """xdist would copy pytest's own packages into a remote worker's folder, which is a checkout."""
    _attribute(config.pluginmanager.get_plugin("dsession"), "nodemanager").roots = []


def run_on_workers(session: pytest.Session, count: int) -> None:
    """Do as `-n` does, in a session that has already collected its tests."""
    config = session.config
    config.option.numprocesses, config.option.tx, config.option.dist = count, ["popen"] * count, "loadscope"
    config.option.loadscopereorder = True
    distributed = _imported("xdist.dsession:DSession")(config)
    config.pluginmanager.register(distributed, "dsession")
    if reporter := config.pluginmanager.get_plugin("terminalreporter"):
        reporter.showfspath = False
    distributed.pytest_sessionstart(session)
    distributed.pytest_runtestloop()


def scheduler_of_groups(config: pytest.Config, log: object, groups: dict[str, str]) -> object:
    """Keeps the tests of each group on one worker. `groups` is by node id."""

    class Scheduler(_imported("xdist.scheduler:LoadScopeScheduling")):  # type: ignore[misc]
        def _split_scope(self, nodeid: str) -> str:
            return groups[nodeid]

        def remove_node(self, node: object) -> str | None:
            """xdist 3.9 would run the test that killed its worker again, until it had no workers left."""
            for group in self.assigned_work[node].values():
                for nodeid, is_done in group.items():
                    if not is_done:
                        group[nodeid] = True
                        super().remove_node(node)
                        return str(nodeid)
            super().remove_node(node)
            return None

    return Scheduler(config, log)


# Patches


def terminal_writer() -> Any:
    """A writer to standard output that chooses colours as pytest does."""
    return _imported(_WRITER)(sys.stdout)


def filter_terminal(config: pytest.Config, clean: Callable[[str], str]) -> None:
    """Pass all that pytest writes to the terminal through `clean`, except the single letters of the progress line."""
    if config.pluginmanager.has_plugin("terminalreporter"):
        writer: Any = config.get_terminal_writer()
        write = writer.write
        writer.write = lambda text, **style: write(text if len(text) < 2 else clean(text), **style)


def before_reading_capture(config: pytest.Config, shorten: Callable[[IO[bytes]], None]) -> None:
    """Call `shorten` on each file of captured output, just before pytest reads it."""
    manager: Any = config.pluginmanager.get_plugin("capturemanager")
    if manager is None:
        return
    read = manager.read_global_capture

    def read_shortened() -> object:
        capturing = _attribute(manager, "_global_capturing")
        for stream in (capturing.out, capturing.err):
            if hasattr(stream, "tmpfile"):
                shorten(stream.tmpfile.buffer)
        return read()

    manager.read_global_capture = read_shortened


@contextmanager
def exit_is_not_success() -> Iterator[None]:
    """No hook survives `os._exit(0)` in a check. The report stays unfinished; this keeps the exit code from lying."""
    real_exit, our_process = os._exit, os.getpid()

    def failing_exit(status: int) -> Any:
        real_exit(1 if status == 0 and os.getpid() == our_process else status)

    os._exit = failing_exit
    try:
        yield
    finally:
        os._exit = real_exit


# Events that only their text tells apart. Were a text to change, the check or the run would still not pass.


def is_timeout(error: BaseException) -> bool:
    """As pytest-timeout raises it."""
    return isinstance(error, pytest.fail.Exception) and str(error).startswith("Timeout")


def is_worker_crash(report: pytest.TestReport) -> bool:
    """The report that xdist makes up for the check that a lost worker was running."""
    return str(report.when) == "???"


def is_worker_disagreement(report: pytest.CollectReport) -> bool:
    return report.failed and report.longreprtext.startswith("Different tests were collected")


# The garbage collector


@contextmanager
def collector_paused() -> Iterator[None]:
    """Importing and collecting make many objects and little garbage: looking for it took a sixth of a FAST run."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def resume_collector() -> None:
    """It will pass over all that exists now."""
    gc.freeze()
    gc.enable()


def sweep_garbage() -> None:
    """The collector waits the longer the more objects there are, so a long run would pile up garbage."""
    gc.collect()
    gc.freeze()
