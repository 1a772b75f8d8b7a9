"""All that shared code may ask of a runtime, and the registry of the runtimes.

Every pytest run imports this module and each runtime's `adapter`, so they hold plain facts and import nothing heavy.
The rest of a runtime's package is imported when it is first needed.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from pytest_olympus.adoption.machine import Starter
    from pytest_olympus.adoption.runtime import Adoption
    from pytest_olympus.evidence.authority import AuthorityView
    from pytest_olympus.installers.runtime import Installing
    from pytest_olympus.live.runtime import LiveDriver
    from pytest_olympus.pack.diff.compare import Differ
    from pytest_olympus.pack.expectations import Expectations
    from pytest_olympus.pack.layout import Layout
    from pytest_olympus.pack.reading import Reader
    from pytest_olympus.traces.records import Records

_BUILT_IN = ("pytest_olympus.opencode", "pytest_olympus.codex")


class Adapter:
    """One runtime. Its package has a subclass in `adapter.py`, with one instance named `ADAPTER`."""

    package: str
    name: str
    """Its name in olympus.yaml, in reports and in traces, and the name of its standard suite."""
    title: str
    """Its name in a sentence."""
    program: str
    install_command: str
    workflow_setup: tuple[str, ...] = ()
    """What else a GitHub runner with Ubuntu must run before the runtime works."""
    tested_version: str
    """The release that the reader imitates and that mocks claim to be. All versions are in the package's `versions`."""
    older_lines: tuple[str, ...] = ()
    """The lines before that release's, as which it can also read a pack."""

    project_folder: str
    """Its config folder in a project."""
    home_folder: str
    """Its config folder in a home."""
    home_variables: Mapping[str, str] = {}
    """Variables that a disposable home must set, each to a folder in that home."""
    inherited: tuple[str, ...] = ()
    """What it would take from the folders above a project."""
    reads_through_shell = False
    """Whether it has no tool to read files, so that its agents read them with shell commands."""

    @property
    def fixtures_module(self) -> str:
        return f"{self.package}.fixtures"

    @property
    def suite_module(self) -> str:
        return f"{self.package}.suite"

    @property
    def code_modules(self) -> tuple[str, ...]:
        return (f"{self.package}.codes",)

    @property
    def runtime_fixture(self) -> str:
        """The fixture that gives a test the real program."""
        return f"{self.name}_runtime"

    @property
    def home_layout(self) -> str:
        """The `layout` of a pack whose root is this runtime's home folder."""
        return f"{self.name}-home"

    def cannot_drive(self, version: str) -> str | None:
        """Why no RUNTIME check can run on this release, with the remedy. None if it is worth trying."""
        return None

    # Each job is a module of that name in the runtime's package. Its protocol lies beside the shared code that asks.

    @cached_property
    def layout(self) -> Layout:
        return cast("Layout", self._module("layout").LAYOUT)

    @cached_property
    def reading(self) -> Reader:
        return cast("Reader", self._module("reading"))

    @cached_property
    def expectations(self) -> Expectations:
        return cast("Expectations", self._module("expectations"))

    @cached_property
    def diff(self) -> Differ:
        return cast("Differ", self._module("diff"))

    @cached_property
    def authority(self) -> AuthorityView:
        return cast("AuthorityView", self._module("authority"))

    @cached_property
    def doctor(self) -> Starter:
        return cast("Starter", self._module("doctor"))

    @cached_property
    def installing(self) -> Installing:
        return cast("Installing", self._module("installing"))

    @cached_property
    def records(self) -> Records:
        return cast("Records", self._module("records"))

    @cached_property
    def adoption(self) -> Adoption:
        return cast("Adoption", self._module("adoption").ADOPTION)

    @cached_property
    def live(self) -> LiveDriver:
        return cast("LiveDriver", self._module("live"))

    def _module(self, name: str) -> Any:
        return import_module(f"{self.package}.{name}")


def adapters() -> list[Adapter]:
    """Every runtime, in the order in which they are read and shown."""
    return list(_registry().values())


def adapter_for(name: str) -> Adapter:
    return _registry()[name]


def programs() -> list[str]:
    return [adapter.program for adapter in adapters()]


def register(adapter: Adapter) -> None:
    """Add a runtime. This must happen before pytest loads our plugin, as it does in a module named with `-p`."""
    _registry()[adapter.name] = adapter


@cache
def _registry() -> dict[str, Adapter]:
    built_in = [import_module(f"{package}.adapter").ADAPTER for package in _BUILT_IN]
    return {adapter.name: adapter for adapter in built_in}
