"""Workers on other machines, each in its own checkout of the same clean commit.

With `--olympus-ref`, a worker's clone need only have that commit. Artifacts come back over xdist's channel.
"""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

from pytest_olympus.errors import InputError
from pytest_olympus.evidence.fingerprint import Contents
from pytest_olympus.evidence.gaps import require_whole
from pytest_olympus.evidence.record import Check
from pytest_olympus.evidence.source import survey
from pytest_olympus.pack.config.load import read_setup
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification.messages import Checkout, RunSpec
from pytest_olympus.qualification.results.write_guard import WriteGuard
from pytest_olympus.qualification.startup.interpreter import require_asserts
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.git import repository_of
from pytest_olympus.sandbox.history import clone


def describe_checkout(setup: Setup, contents: Contents, *, by_ref: bool) -> Checkout:
    """On the controller: only what a commit holds can be the same on another machine."""
    taken = contents.survey
    if taken.commit is None:
        raise InputError("remote workers need a source that is committed to Git")
    if contents.uncommitted:
        raise InputError(f"remote workers need a clean commit, and {min(contents.uncommitted)} is not committed")
    file = taken.name_of(setup.file) if setup.file else None
    if file and file not in taken.index:
        raise InputError("remote workers need an olympus.yaml that is committed with the source")
    return Checkout(taken.commit, taken.name_of(setup.source), file, by_ref)


class OwnCheckout:
    """On a remote worker: the repository in which it was started, under its own write guard."""

    def __init__(self, cwd: Path, spec: RunSpec) -> None:
        top = repository_of(cwd)
        if spec.checkout is None or top is None:
            raise InputError("it must start in a Git checkout of the pack; give --tx a chdir=", cwd)
        with ExitStack() as owned:
            self._scratch = owned.enter_context(disposable_folder("run"))
            self._open(top, spec, spec.checkout)
            self._owned = owned.pop_all()

    def close(self) -> list[Check]:
        with self._owned:
            return self._guard.verdict()

    def _open(self, top: Path, spec: RunSpec, wanted: Checkout) -> None:
        if wanted.by_ref:
            top = clone(top, wanted.commit, self._scratch / "ref")
        found = Contents(survey(top))
        if found.survey.commit != wanted.commit:
            raise InputError(f"its checkout is at {found.survey.commit}, not at {wanted.commit}", top)
        if found.uncommitted:
            raise InputError(f"its checkout is not clean: {min(found.uncommitted)} differs from the commit", top)
        setup = read_setup((top / wanted.source).resolve(), top / wanted.file if wanted.file else None)
        require_asserts(setup)
        self.subject = Subject(self._scratch, setup, qualifying=True, builds=spec.builds)
        require_whole(self.subject.saved_pack, builds=spec.builds)
        self._guard = WriteGuard(self.subject)
