"""Narrows a run to what `--olympus-suite` names and `--olympus-changed` can affect."""

from __future__ import annotations

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.formats.globs import matcher
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification.messages import Changes, RunSpec
from pytest_olympus.qualification.selection.checks import Candidate
from pytest_olympus.qualification.selection.standard_suites import standard_suites
from pytest_olympus.qualification.startup.validation import suite_paths
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.terminal_text import printable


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
        chosen, reasons = _affected(found, chosen, spec.changes, subject)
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


def _affected(
    found: list[Candidate], offered: list[Candidate], changes: Changes, subject: Subject
) -> tuple[list[Candidate], dict[str, str]]:
    claims = _Claims(changes, subject)
    others = sorted(set(changes.files).difference(changes.documents))
    claimed = set[str]().union(*set(map(claims.of, found))) - _shared_code(others, found, subject.setup)
    # A deleted file may have been the pack's, whoever else claims it.
    unclaimed = next(
        (file for file in others if file not in claimed or not (subject.setup.source / file).exists()), None
    )
    reasons: dict[str, str] = {}
    picked = set()
    for check in offered:
        if check.is_diff_check:
            reason = f"the document {changes.documents[0]} changed" if changes.documents else None
        elif unclaimed:
            reason = (
                f"no suite claims {unclaimed}"
                if (subject.setup.source / unclaimed).exists()
                else f"{unclaimed} was deleted"
            )
        elif files := claims.of(check):
            reason = f"it reads {min(files)}"
        elif changes.documents and "olympus_documents" in check.markers:
            reason = f"the document {changes.documents[0]} changed"
        else:
            reason = f"it may read {others[0]}, as it declares no inputs" if others and check.inputs is None else None
        if reason:
            reasons.setdefault(check.suite, printable(reason))
            picked.add(check.id)
    # A change to documents alone runs single checks; any other change runs whole suites.
    return [check for check in offered if (check.suite in reasons if others else check.id in picked)], reasons


def _shared_code(files: list[str], found: list[Candidate], setup: Setup) -> set[str | None]:
    """olympus.yaml, conftests and the suites' other modules may serve any check, whichever one declares them."""
    suites = tuple(f"{setup.relative(path)}/" for path in suite_paths(setup))
    code = {file for file in files if f"/{file}".endswith("/conftest.py") or file.startswith(suites)}
    tests = set(map(setup.relative, {check.item.path for check in found}))
    return {setup.place()[0], *(file for file in code - tests if file.endswith(".py"))}


class _Claims:
    """The changed files that a check is known to read."""

    def __init__(self, changes: Changes, subject: Subject) -> None:
        self._files, self._setup = frozenset(changes.files), subject.setup
        # What `prepare` or an installer reads to make the pack is unknown.
        read = {*(file.name for file in subject.pack.files), *(finding.file for finding in subject.pack.findings)}
        self._pack = self._files - set(changes.documents) if subject.is_generated else self._files.intersection(read)
        self._known: dict[tuple[object, ...], frozenset[str]] = {}

    def of(self, check: Candidate) -> frozenset[str]:
        globs, reads_pack = tuple(check.inputs or ()), check.reads_pack
        key = (globs, reads_pack, check.item.path)
        if key not in self._known:
            declared = {file for file in self._files if any(matcher(glob)(file) for glob in globs)}
            own_code = self._files & {self._setup.relative(check.item.path)}
            self._known[key] = own_code | declared | (self._pack if reads_pack else frozenset())
        return self._known[key]
