"""What an installer is put through. A scenario takes a new stage, and gives findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from pytest_olympus.findings import Finding
from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.footprint import footprint_of
from pytest_olympus.installers.stage import Stage, staged

Scenario = Callable[[Stage], Iterable[Finding]]


def play(scenario: Scenario, job: Job, folder: Path) -> list[Finding]:
    """Raises PackFault if the scenario cannot be played, as with an installer that fails or installs nothing."""
    footprint_of(job)
    with staged(job, folder) as stage:
        return list(scenario(stage))
