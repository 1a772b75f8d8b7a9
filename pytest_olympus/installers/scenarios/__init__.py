"""What an installer is put through. A scenario takes a new stage, and gives findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from pytest_olympus.errors import PackFault
from pytest_olympus.findings import Finding
from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.footprint import footprint_of, trial_install
from pytest_olympus.installers.refusals import stray_writes
from pytest_olympus.installers.repeats import FreshInstall
from pytest_olympus.installers.stage import Stage, staged
from pytest_olympus.installers.step import Step

Scenario = Callable[[Stage], Iterable[Finding]]

_ARTIFACT = "installer-commands.txt"
_fresh_installs: dict[Step, FreshInstall] = {}
_over_own_file: dict[Step, dict[str, Step]] = {}


def play(scenario: Scenario, job: Job, folder: Path, attach: Callable[[str, str], None]) -> list[Finding]:
    """Raises PackFault if the scenario cannot be played, as with an installer that fails or installs nothing.

    The commands on which the findings rest are given to `attach`, with their output and the difference on disk.
    """
    try:
        footprint_of(job)
        with staged(job, folder) as stage:
            trial = trial_install(job)[1]
            stage.fresh_install = _fresh_installs.setdefault(trial, FreshInstall(trial))
            stage.over_own_file = _over_own_file.setdefault(trial, {})
            findings = list(dict.fromkeys(scenario(stage)))
    except PackFault as fault:
        if not fault.findings:
            raise
        attach(_ARTIFACT, str(fault))
        raise PackFault("\n".join(map(str, fault.findings)), *fault.findings) from None
    # What every install tries is for `writes_stay_in_scope` to report. What only this scenario brings out is added.
    known = {finding.file for finding in findings}.union(stray_writes(trial.result))
    for step in stage.strayed:
        findings += [finding for finding in step.stray_writes() if finding.file not in known]
        known.update(step.result.refused_writes)
    if transcripts := _transcripts(stage, findings):
        attach(_ARTIFACT, "\n\n".join(transcripts))
    return findings


def _transcripts(stage: Stage, findings: list[Finding]) -> list[str]:
    transcripts = []
    reported = set(findings)
    for step, cited in stage.cited.items():
        if lines := [str(finding) for finding in cited if finding in reported]:
            transcripts.append("\n".join([*lines, step.transcript]))
    return transcripts
