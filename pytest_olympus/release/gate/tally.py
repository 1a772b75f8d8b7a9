"""Adds up the runs of several machines or shards to one result for a profile."""

from __future__ import annotations

from pathlib import Path

from pytest_olympus.errors import HarnessError, NotRun, PackFault
from pytest_olympus.evidence.record import Check, Record
from pytest_olympus.release.gate.steps import listing


def unless_failed(record: Record, folder: Path) -> str:
    """Describe a run, or raise if it failed. Each run is put to this alone, so no pass elsewhere outvotes it."""
    failed = [check for check in record.checks if check.failed]
    described = f"{record.headline}, in {folder}"
    if failed or record.verdict == "FAIL":
        fault = PackFault if not failed or any(check.status == "FAIL" for check in failed) else HarnessError
        raise fault(listing(described, (line for check in failed for line in _faults(check))))
    return described


def tally(records: list[Record], profile: str, platform: str | None) -> int:
    """How many checks `profile` requires, if all have held on `platform` (None: on any). Else raises NotRun.

    `records` have all passed `unless_failed`.
    """
    here = [record for record in records if platform in (None, record.platform.name, *_workers(record))]
    required = _required(here, profile) or (_required(here, "FULL") if profile == "FAST" else [])
    if not required:
        raise NotRun(f"no run lists any check of {profile}{f' on {platform}' if platform else ''}")
    results = [(check.ran_on or record.platform.name, check) for record in records for check in record.checks]
    checks = {check.id: check for where, check in results if platform in (None, where)}
    bound = {check.id: check.only_on for _, check in results}
    held = {(check.id, place) for where, check in results if check.held for place in (where, None)}
    # A check meant for one platform is owed there, and on no other.
    missing = [
        f"{name}: {_why(checks.get(name))}" for name in required if (name, bound.get(name) or platform) not in held
    ]
    if missing:
        raise NotRun(listing(f"{len(missing)} of {len(required)} checks have no passing result", missing))
    return len(required)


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
