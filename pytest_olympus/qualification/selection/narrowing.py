"""Narrows a run to what `--olympus-suite` names and `--olympus-changed` can affect."""

from __future__ import annotations

import posixpath
import re
from functools import cache

from pytest_olympus.errors import InputError
from pytest_olympus.evidence.source import walk
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.formats.globs import matcher, plain_path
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
        reason = _why_affected(check, claims, changes.documents, others)
        if unclaimed and not check.is_diff_check:
            exists = (subject.setup.source / unclaimed).exists()
            reason = f"no suite claims {unclaimed}" if exists else f"{unclaimed} was deleted"
        if reason:
            reasons.setdefault(check.suite, printable(reason))
            picked.add(check.id)
    # A change to documents alone runs single checks; any other change runs whole suites.
    return [check for check in offered if (check.suite in reasons if others else check.id in picked)], reasons


def _why_affected(check: Candidate, claims: _Claims, documents: list[str], others: list[str]) -> str | None:
    if check.is_diff_check:
        return f"the document {documents[0]} changed" if documents else None
    if files := claims.of(check):
        return f"it reads {min(files)}"
    if documents and "olympus_documents" in check.markers:
        return f"the document {documents[0]} changed"
    if others and check.inputs is None:
        return f"it may read {others[0]}, as it declares no inputs"
    # A standard check that reads documents says so. What the pack's own tests and scripts read is unknown.
    is_the_packs = check.is_command or not check.is_standard
    if documents and is_the_packs and "olympus_inputs" not in check.markers:
        return f"it may read {documents[0]}, as it declares no inputs"
    if (others or documents) and (glob := claims.unmatched_input(check)):
        return f"its input {glob} matches no file, so it may read any"
    return None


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
        self._matches_a_file = cache(self._search)
        self._known: dict[tuple[object, ...], frozenset[str]] = {}

    def unmatched_input(self, check: Candidate) -> str | None:
        """It may be mistyped, and then the check reads some other file."""
        return next((glob for glob in check.inputs or () if not self._matches_a_file(glob)), None)

    def _search(self, glob: str) -> bool:
        matches = matcher(glob)
        fixed = plain_path(glob)
        if fixed is not None:
            return (self._setup.source / fixed).exists()
        folder = self._setup.source / posixpath.dirname(re.split(r"[*?\[]", glob)[0])
        return any(matches(self._setup.relative(path)) for path in walk(folder))

    def of(self, check: Candidate) -> frozenset[str]:
        globs, reads_pack = tuple(check.inputs or ()), check.reads_pack
        key = (globs, reads_pack, check.item.path)
        if key not in self._known:
            declared = {file for file in self._files if any(matcher(glob)(file) for glob in globs)}
            own_code = self._files & {self._setup.relative(check.item.path)}
            self._known[key] = own_code | declared | (self._pack if reads_pack else frozenset())
        return self._known[key]
