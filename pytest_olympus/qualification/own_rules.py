"""The trace rules that a pack's conftests, and other plugins, give through `pytest_olympus_trace_rules`."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_olympus.errors import InputError, OlympusError
from pytest_olympus.qualification.startup.validation import suite_paths

if TYPE_CHECKING:
    from pytest_olympus.pack.config.setup import Setup
    from pytest_olympus.traces.judge import Breach, OwnRule
    from pytest_olympus.traces.model import Family


def own_rules(config: pytest.Config) -> dict[str, OwnRule]:
    own: dict[str, OwnRule] = {}
    for given in config.hook.pytest_olympus_trace_rules(config=config):
        if twice := sorted(own.keys() & given.keys()):
            raise InputError(f"two pytest_olympus_trace_rules hooks give a rule named {twice[0]!r}")
        own |= given
    return own


def load_own_rules(setup: Setup) -> dict[str, OwnRule]:
    """Outside a test run. pytest loads the conftests that a qualification would, which runs the pack's code."""
    suites, loader, output = suite_paths(setup), _Loader(), io.StringIO()
    arguments = [
        *(map(str, suites) if suites else ["--noconftest"]),
        *(f"--config-file={os.devnull}", f"--rootdir={setup.base}", f"--confcutdir={setup.base}"),
        *("--collect-only", "-qq", "-rN", "--disable-warnings", "--color=no", "-pno:cacheprovider"),
    ]
    with (
        pytest.MonkeyPatch.context() as patch,
        redirect_stdout(output),
        redirect_stderr(output),
        _fault_of("a conftest"),
    ):
        patch.delenv("PYTEST_ADDOPTS", raising=False)
        pytest.main(arguments, plugins=[loader])
    if loader.config is None:
        raise InputError(f"the pack's own rules cannot be loaded:\n{output.getvalue().strip()}")
    with _fault_of("a pytest_olympus_trace_rules hook"):
        return {name: partial(_apply, name, rule) for name, rule in own_rules(loader.config).items()}


class _Loader:
    """Walks the suites' folders for their conftests. It has a `config` only if all of them loaded."""

    config: pytest.Config | None = None

    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        return True if config.option.noconftest or not collection_path.is_dir() else None

    def pytest_runtestloop(self, session: pytest.Session) -> None:
        self.config = None if session.testsfailed else session.config


def _apply(name: str, rule: OwnRule, family: Family) -> Iterator[Breach]:
    with _fault_of(f"the rule {name!r}"):
        yield from rule(family)


@contextmanager
def _fault_of(what: str) -> Iterator[None]:
    """A pack's code can raise anything, and `SystemExit(0)` would read as a pass."""
    try:
        yield
    except (OlympusError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        raise InputError(f"{what} raised {error!r}") from None
