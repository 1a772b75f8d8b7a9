"""Which checks would be NOT RUN on this machine. They are collected as a run collects them, and none is run."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from pytest_olympus.adapters import adapters
from pytest_olympus.adoption.external import external_parts
from pytest_olympus.errors import InputError, NotRun, OlympusError
from pytest_olympus.evidence.bundle import Bundle
from pytest_olympus.evidence.record import Record, Status, status_of
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification.messages import RunSpec
from pytest_olympus.qualification.results.ledger import Ledger
from pytest_olympus.qualification.selection.collection import CANDIDATE
from pytest_olympus.qualification.selection.requirements import refs_in, require
from pytest_olympus.qualification.startup import session as own_session
from pytest_olympus.qualification.startup.validation import validate
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.tools import check_tool


@dataclass
class Forecast:
    """`obstacles` maps a status and its reason, which names the fix, to the checks or parts that would get it."""

    checks: int = 0
    obstacles: dict[tuple[Status, str], list[str]] = field(default_factory=dict)

    def add(self, reason: str, *names: str, status: Status = "NOT RUN") -> None:
        self.obstacles.setdefault((status, reason), []).extend(names)


def forecast(setup: Setup) -> Forecast:
    """It imports the pack's own suites, but runs neither `prepare` nor an installer."""
    validate(setup)
    with disposable_folder("doctor") as scratch:
        subject = Subject(scratch, setup, qualifying=True, builds=False)
        parts = external_parts(subject.pack)
        result = _collect(subject)
    try:
        check_tool("git")
    except NotRun as missing:
        result.add(f"{missing}; install Git", "every check that needs a project")
    if parts and setup.config.external is None:
        result.add("these parts need the network; set `external: skip` or `external: run` in olympus.yaml", *parts)
    if setup.config.external == "run":
        for adapter in adapters():
            for kind, names in adapter.adoption.never_judged(subject.pack).items():
                result.add(f"no check judges {kind}; set `external: skip` in olympus.yaml", *names)
    return result


def _collect(subject: Subject) -> Forecast:
    setup, scratch = subject.setup, subject.scratch
    (bundle := scratch / "bundle").mkdir()
    ledger, reader = Ledger(subject, Bundle(bundle, Record())), _MarkerReader()
    spec = RunSpec(str(Path.cwd()), str(scratch), str(setup.source), str(setup.file) if setup.file else None, False)
    with redirect_stdout(io.StringIO()), redirect_stderr(said := io.StringIO()):
        pytest.main([*own_session.arguments(spec, setup), "--collect-only", "-qq"], plugins=[ledger, reader])
    if ledger.plan is None and not ledger.settled:
        raise InputError(f"the checks could not be collected: {said.getvalue().strip()}")
    settled = list(ledger.settled.values())
    if ledger.plan:
        settled = [*ledger.plan.settled, *settled]
    for check in settled:
        reader.result.add(check.reason or check.status, check.id, status=check.status)
    if ledger.plan:
        for planned in ledger.plan.checks:
            if planned.left_out:
                reader.result.add(planned.left_out, planned.id)
    return reader.result


class _MarkerReader:
    def __init__(self) -> None:
        self.result = Forecast()
        self._reasons: dict[str, OlympusError | None] = {}

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.result.checks = len(session.items)
        for item in session.items:
            needs = (need for marker in item.iter_markers("olympus_requires") for need in _each_need(marker))
            for reason in dict.fromkeys(self._unmet(session.config, *need) for need in needs):
                if reason:
                    self.result.add(str(reason), item.stash[CANDIDATE].id, status=status_of(reason))

    def _unmet(self, config: pytest.Config, tools: tuple[str, ...], options: dict[str, Any]) -> OlympusError | None:
        if (key := repr((tools, options))) not in self._reasons:
            self._reasons[key] = None
            try:
                require(config, *tools, **options)
            except (NotRun, InputError) as reason:
                self._reasons[key] = reason
        return self._reasons[key]


def _each_need(marker: pytest.Mark) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    """One at a time, since a run stops at the first that is unmet, and the author wants to hear of them all."""
    yield (), {key: value for key, value in marker.kwargs.items() if key != "ref"}
    yield from (((tool,), {}) for tool in marker.args)
    yield from (((), {"ref": ref}) for ref in refs_in(marker.kwargs.get("ref")))
