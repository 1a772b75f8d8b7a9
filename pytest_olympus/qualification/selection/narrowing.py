"""Narrows a run to what `--olympus-suite` names and `--olympus-changed` can affect."""

from __future__ import annotations

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.qualification.messages import RunSpec
from pytest_olympus.qualification.selection.checks import Candidate
from pytest_olympus.qualification.selection.standard_suites import standard_suites
from pytest_olympus.qualification.subject import Subject


def narrow(
    found: list[Candidate], required: list[Candidate], spec: RunSpec, subject: Subject, *, knows_all: bool
) -> tuple[list[Candidate], list[str] | None, dict[str, str]]:
    """The checks to run, the names of the scope (None for a whole profile), and why each suite was picked.

    Unless collection `knows_all` the checks that a name could mean, no name is refused.
    """
    chosen, names, reasons = required, spec.suites, dict[str, str]()
    if names and knows_all:
        _refuse_unknown(names, found, spec.profile)
    if names:
        chosen = [check for check in chosen if not _names_of(check).isdisjoint(names)]
    if spec.changes:
        from pytest_olympus.qualification.selection.affected import affected

        chosen, reasons = affected(found, chosen, spec.changes, subject)
        names = list(reasons)
    return chosen, names, reasons


def _names_of(check: Candidate) -> set[str]:
    """Its suite, its id, and its id without parameters; each also with the `test_` that ids leave out."""
    names = {check.name, check.name.partition("[")[0]}
    ids = {f"{check.suite}::{prefix}{name}" for name in names for prefix in ("", "test_")}
    return {check.suite, f"test_{check.suite}", *ids, *([check.name] if check.is_command else [])}


def _refuse_unknown(names: list[str], found: list[Candidate], profile: str | None) -> None:
    suites = sorted({suite.name for suite in standard_suites()} - {"changes"} | {check.suite for check in found})
    known = set(suites).union(*map(_names_of, found))
    for name in names:
        if name in known:
            continue
        if "::" in name:
            hint = did_you_mean(name, (check.id for check in found))
            raise InputError(f"Unknown check {name!r}{f' in the profile {profile}' if profile else ''}.{hint}")
        raise InputError(f"Unknown suite {name!r}.{did_you_mean(name, suites)} The suites are {', '.join(suites)}.")
