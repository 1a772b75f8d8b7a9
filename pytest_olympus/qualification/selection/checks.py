"""Sees a pytest item as a check: its suite, its id, and what its result depends on."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

from pytest_olympus.adapters import adapters
from pytest_olympus.evidence.record import EvidenceClass
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification.selection.requirements import refs_in
from pytest_olympus.qualification.selection.standard_suites import StandardModule
from pytest_olympus.qualification.subject import subject_of
from pytest_olympus.redaction import redact
from pytest_olympus.terminal_text import one_line, printable


def _lies_in(folder: Path, glob: str) -> bool:
    return os.path.isabs(glob) and Path(glob).is_relative_to(folder)


@dataclass
class Candidate:
    """A collected item, in scope or not."""

    item: pytest.Item
    suite: str
    name: str
    markers: frozenset[str]
    is_standard: bool

    @property
    def id(self) -> str:
        return f"{self.suite}::{self.name}"

    @cached_property
    def inputs(self) -> list[str] | None:
        """The globs that it declares, or None if it may read anything."""
        if "olympus_inputs" not in self.markers or "live_case" in self._fixtures:
            return None
        globs = (str(glob) for marker in self.item.iter_markers("olympus_inputs") for glob in marker.args)
        setup = subject_of(self.item.config).setup
        return [setup.relative(Path(glob)) if _lies_in(setup.source, glob) else glob for glob in globs]

    @property
    def is_command(self) -> bool:
        return self.is_standard and self.item.nodeid.startswith("checks::")

    @property
    def is_the_packs(self) -> bool:
        """Whether the pack's author wrote its code."""
        return self.is_command or not self.is_standard

    @property
    def is_diff_check(self) -> bool:
        """A pack may have a suite named `changes` too."""
        return self.is_standard and self.item.nodeid.startswith("changes::")

    @property
    def reads_pack(self) -> bool:
        is_made_from_it = not self.markers.isdisjoint(("olympus_each", "olympus_when")) and not self.is_command
        return is_made_from_it or "pack" in self._fixtures

    @cached_property
    def depends(self) -> list[str]:
        """See `inputs` for what each entry stands for."""
        depends = self._files_read()
        if not self.is_standard:
            depends += [f"file:{subject_of(self.item.config).setup.relative(self.item.path)}", "test-data"]
        if "history" in self._fixtures:
            depends.append("refs")
        depends += [f"tool:{program}" for program in self._real_runtimes]
        for marker in self.item.iter_markers("olympus_requires"):
            depends += [f"tool:{tool}" for tool in marker.args]
            depends += [f"ref:{ref}" for ref in refs_in(marker.kwargs.get("ref"))]
        return depends

    def _files_read(self) -> list[str]:
        subject = subject_of(self.item.config)
        if marker := self.item.get_closest_marker("olympus_depends"):
            parameters = self.item.callspec.params if hasattr(self.item, "callspec") else {}
            return list(marker.args[0](subject.pack, **parameters))
        if self.inputs is None:
            return ["source" if self.is_the_packs or "live_case" in self._fixtures else "product"]
        read = [f"glob:{glob}" for glob in self.inputs]
        # A real runtime's pack may come from an installer or `prepare`, and those may use any file.
        if self._real_runtimes:
            read.append("product")
        if self.reads_pack:
            read.append("pack")
        return read

    @property
    def only_on(self) -> str | None:
        platforms = (marker.kwargs.get("platform") for marker in self.item.iter_markers("olympus_requires"))
        return next(filter(None, platforms), None)

    @property
    def profile_class(self) -> EvidenceClass:
        if "live_case" in self._fixtures:
            return "LIVE"
        return "RUNTIME" if "runtime" in self.markers else "SYNTHETIC" if "full" in self.markers else "STATIC"

    @property
    def _real_runtimes(self) -> list[str]:
        """The programs that its fixtures run."""
        fixtures = self._fixtures
        return [adapter.program for adapter in adapters() if adapter.runtime_fixture in fixtures]

    @property
    def _fixtures(self) -> set[str]:
        return set(getattr(self.item, "fixturenames", ()))


def candidates(items: list[pytest.Item], setup: Setup, suites: list[Path]) -> list[Candidate]:
    """Where two files of one suite use the same name, the file's path tells them apart."""
    found = [_candidate(item, suites) for item in items]
    count = Counter(candidate.id for candidate in found)
    for candidate in found:
        if count[candidate.id] > 1 and not candidate.is_standard:
            candidate.name = f"{setup.relative_to_base(candidate.item.path)}::{candidate.name}"
    return found


def suite_of(path: Path, suites: list[Path]) -> str:
    """The folder below a `suites` entry that holds the file, or else the file's own name."""
    parts = next((path.relative_to(suite).parts for suite in suites if path.is_relative_to(suite)), ())
    return printable(parts[0] if len(parts) > 1 else path.stem.removeprefix("test_").removesuffix("_test"))


def _candidate(item: pytest.Item, suites: list[Path]) -> Candidate:
    module = item.getparent(StandardModule)
    named = item.get_closest_marker("olympus_suite")
    suite = module.name if module else suite_of(item.path, suites)
    if named and named.args:
        suite = printable(str(named.args[0]))
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    name = "::".join([*classes, item.name.removeprefix("test_")])
    if named and module:
        name = named.kwargs.get("name", name)
    markers = frozenset(marker.name for marker in item.iter_markers())
    # A parameter can hold anything, and the id goes into every view.
    if "[" in name and not module:
        name = one_line(redact(name))
    return Candidate(item, suite, name, markers, module is not None)
