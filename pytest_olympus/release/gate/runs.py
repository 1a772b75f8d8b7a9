"""Where the gate's evidence comes from: qualifications that it runs, and bundles made elsewhere."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from pytest_olympus.errors import InputError, PackFault
from pytest_olympus.evidence import bundle, gaps
from pytest_olympus.evidence.fingerprint import Contents
from pytest_olympus.evidence.record import EXIT_CODES, Record
from pytest_olympus.evidence.source import survey
from pytest_olympus.pack.config.digest import first_config_digest
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.reader import read_unbuilt
from pytest_olympus.release.gate.steps import Remediable, listing
from pytest_olympus.release.gate.target import Target
from pytest_olympus.sandbox.environment import user_environment
from pytest_olympus.sandbox.processes import process

# Each check has a time limit of its own. This one only ends a run that has outlived them all.
_DEADLINE = 6 * 3600
_USAGE_ERROR = 4


def qualify(setup: Setup, profile: str, evidence: Path) -> Record:
    """Run a profile in a child. `evidence` must hold no earlier report."""
    options = [f"--olympus-profile={profile}", f"--olympus-evidence={evidence}"]
    options += [f"--olympus-source={setup.source}", f"--olympus-config={setup.file}"]
    env = user_environment()
    if "PYTHONPATH" in os.environ:
        env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, os.environ["PYTHONPATH"].split(os.pathsep)))
    # -P: a pack's own pytest.py must not stand in for pytest.
    result = process.run(
        [sys.executable, "-P", "-m", "pytest", "-q", *options], cwd=setup.base, env=env, timeout=_DEADLINE
    )
    if result.exit == _USAGE_ERROR:
        raise PackFault(f"the run was refused: {result.output.strip()}")
    remedy = "Find out why the run died, and run this stage again. If the pack is the cause, it needs a new commit."
    try:
        record = _finished(evidence)
    except InputError:
        raise Remediable(f"the run left no finished report: {result.describe()}", remedy) from None
    if result.exit != EXIT_CODES[record.verdict]:
        raise Remediable(f"the run reported {record.verdict}, but {result.describe()}", remedy)
    return record


def admit(folder: Path, target: Target) -> Record:
    """The record of a bundle, if it is intact, finished, and about the same commit, folder and olympus.yaml."""
    wanted = target.source
    remedy = f"Make the refused bundles again from a clean checkout of {wanted.commit}, and run this stage again."
    try:
        record = _finished(folder)
    except InputError as error:
        raise Remediable(error.problem, remedy) from None
    source = record.source
    if source.commit != wanted.commit:
        raise Remediable(f"it is for {f'the commit {source.commit}' if source.commit else 'no commit'}", remedy)
    if source.ignored:
        lack = f"the commit lacks {gaps.some_of(source.ignored)}, which it judged but Git ignores"
        raise Remediable(lack, f"Commit what the pack needs. Otherwise: {remedy}")
    if source.sparse:
        raise Remediable("it was made in a sparse checkout", remedy)
    if lacking := incompleteness(record):
        raise Remediable(lacking, remedy)
    if source.dirty is not False:
        raise Remediable("it was made with uncommitted changes", remedy)
    if source.folder != wanted.folder:
        raise Remediable(f"it is for the folder {source.folder}, and not {wanted.folder}", remedy)
    if source.config == wanted.config:
        return record
    if source.config != first_config_digest(target.setup.config):
        raise Remediable("it was made with another olympus.yaml", remedy)
    # Release 0.1.0 did not record what a checkout lacked, or what Git ignored. Its fingerprint covers both.
    gaps.require_whole(read_unbuilt(target.setup), builds=True)
    if source.fingerprint != Contents(survey(target.setup.source)).fingerprint:
        raise Remediable("pytest-olympus 0.1.0 made it, and it does not show that it judged the whole commit", remedy)
    return record


def incompleteness(record: Record) -> str | None:
    """What the run's checkout lacked of the pack, if anything."""
    return next((check.reason for check in record.checks if check.id == gaps.CHECK_ID), None)


def _finished(folder: Path) -> Record:
    if not (folder / bundle.REPORT).exists():
        raise InputError(f"there is no {bundle.REPORT} in it")
    record = bundle.load(folder)
    if not record.finished:
        raise InputError("its run did not finish")
    if problems := bundle.verify(folder):
        raise InputError(listing("it is not intact", problems))
    return record
