"""Adds up the runs of several machines or shards to one result for a profile."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from pytest_olympus.errors import HarnessError, NotRun, PackFault
from pytest_olympus.evidence.record import Check, Record
from pytest_olympus.release.gate.steps import listing
from pytest_olympus.sandbox import tools


def unless_failed(record: Record, folder: Path) -> str:
    """Describe a run, or raise if it failed. A failure stands even if another run passed the same check."""
    failed = [check for check in record.checks if check.failed]
    described = f"{record.headline}, in {folder}"
    if failed or record.verdict == "FAIL":
        only_errors = failed and all(check.status == "ERROR" for check in failed)
        fault = HarnessError if only_errors else PackFault
        raise fault(listing(described, (line for check in failed for line in _faults(check))))
    return described


def tally(records: list[Record], profile: str, platform: str | None) -> int:
    """How many checks `profile` requires, if all have held on `platform` (None: on any). Else raises NotRun.

    `records` have all passed `unless_failed`.
    """
    here = [record for record in records if platform in (None, record.platform.name, *_workers(record))]
    required = _required(here, profile)
    if not required and profile == "FAST":  # FULL has all of its checks
        required = _required(here, "FULL")
    if not required:
        on_platform = f" on {platform}" if platform else ""
        raise NotRun(f"no run lists any check of {profile}{on_platform}")
    results = [(check.ran_on or record.platform.name, check) for record in records for check in record.checks]
    checks = {check.id: check for where, check in results if platform in (None, where)}
    only_on = {check.id: check.only_on for _, check in results}
    held_on: dict[str, set[str | None]] = defaultdict(set)
    for where, check in results:
        if check.held:
            held_on[check.id] |= {where, None}
    missing = []
    for name in required:
        # A check meant for one platform is owed there, and on no other.
        if (only_on.get(name) or platform) not in held_on[name]:
            missing.append(f"{name}: {_why(checks.get(name))}")
    if missing:
        raise NotRun(listing(f"{len(missing)} of {len(required)} checks have no passing result", missing))
    return len(required)


def tally_version(records: list[Record], program: str, wanted: str, platform: str | None) -> int:
    """How many checks need `program`, if all have held with the version or series `wanted`. Else raises NotRun."""
    owed: dict[str, Check] = {}
    versions, held = set(), set()
    for record in records:
        for check in record.checks:
            if program not in check.tools:
                continue
            if check.held or check.id not in owed:
                owed[check.id] = check
            version, where = check.tools[program], check.ran_on or record.platform.name
            if f"{version}.".startswith(f"{wanted}.") and platform in (None, where):
                versions.add(version)
                if check.held:
                    held.add(check.id)
    if not versions:
        raise NotRun(f"no check has run with {program} {wanted}; give the bundle of such a run with --bundle")
    required = [name for name, check in owed.items() if _can_run(check, program, versions, platform)]
    if missing := [name for name in required if name not in held]:
        raise NotRun(listing(f"{len(missing)} of {len(required)} checks have no passing result with it", missing))
    return len(required)


def _can_run(check: Check, program: str, versions: set[str], platform: str | None) -> bool:
    """A check that declares another platform, or other versions of the program, is not owed."""
    if platform and check.only_on not in (None, platform):
        return False
    for dependency in check.inputs.depends if check.inputs else ():
        kind, _, requirement = dependency.partition(":")
        if kind == "tool":
            name, allowed = tools.parse(requirement)
            if name == program and allowed and not any(version in allowed for version in versions):
                return False
    return True


def _required(records: list[Record], profile: str) -> list[str]:
    # A changed run need not collect the suites that it leaves out.
    runs = [record for record in records if record.scope.profile == profile and not record.scope.changed_since]
    listed = (name for run in runs for name in (*run.scope.required, *(check.id for check in run.checks)))
    return list(dict.fromkeys(listed))


def _workers(record: Record) -> set[str]:
    return {check.ran_on for check in record.checks if check.ran_on}


def _why(check: Check | None) -> str:
    return (check.reason or "not run").partition("\n")[0] if check else "in no run"


def _faults(check: Check) -> list[str]:
    errors = [str(each) for index, each in enumerate(check.findings) if not (each.warning or index in check.accepted)]
    return [f"{check.id}: {fault}" for fault in errors or [(check.reason or check.status).partition("\n")[0]]]
