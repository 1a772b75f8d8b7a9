"""What an installer is put through. A scenario takes a new stage, and gives findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from pytest_olympus.findings import Finding
from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.footprint import footprint_of, trial_install
from pytest_olympus.installers.refusals import stray_writes
from pytest_olympus.installers.stage import Stage, staged

Scenario = Callable[[Stage], Iterable[Finding]]


def play(scenario: Scenario, job: Job, folder: Path) -> list[Finding]:
    """Raises PackFault if the scenario cannot be played, as with an installer that fails or installs nothing."""
    footprint_of(job)
    with staged(job, folder) as stage:
        findings = list(scenario(stage))
    # What every install tries is for `writes_stay_in_scope` to report. What only this scenario brings out is added.
    known = {finding.file for finding in findings}.union(stray_writes(trial_install(job)[1].result))
    for step in stage.strayed:
        findings += [finding for finding in step.stray_writes() if finding.file not in known]
        known.update(step.result.refused_writes)
    return findings
