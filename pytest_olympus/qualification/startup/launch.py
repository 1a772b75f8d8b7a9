"""A qualification from the outside: claim the bundle, find the pack, run it, and set the exit code last."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pytest_olympus.disk import disk_full_reason, is_disk_full
from pytest_olympus.errors import InputError, OlympusError
from pytest_olympus.evidence.bundle import Bundle
from pytest_olympus.evidence.gaps import blaming_gaps
from pytest_olympus.evidence.record import EXIT_CODES, Record
from pytest_olympus.evidence.store import Store, bundles_beside, claimed
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification import internals
from pytest_olympus.qualification.results.announce import announce
from pytest_olympus.qualification.selection.profiles import known_profile
from pytest_olympus.qualification.selection.reuse import Recorded
from pytest_olympus.qualification.startup.interpreter import require_asserts
from pytest_olympus.qualification.startup.request import Request
from pytest_olympus.qualification.startup.run import Refused, Run
from pytest_olympus.qualification.startup.validation import validate
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.redaction import redact, scrubbed
from pytest_olympus.sandbox.folders import disposable_folder, remove_folder
from pytest_olympus.terminal_text import hanging


def qualify(request: Request) -> int:
    try:
        with ExitStack() as stack:
            return _qualify(request, stack)
    except Refused:
        return pytest.ExitCode.USAGE_ERROR
    except KeyboardInterrupt:
        print("Interrupted: the run has no verdict.", file=sys.stderr)
        return pytest.ExitCode.INTERRUPTED
    except OlympusError as error:
        message = str(error).replace(os.path.join(request.cwd, ""), "")
        raise pytest.UsageError(hanging(redact(message))) from None
    except OSError as error:
        if not is_disk_full(error):
            raise
        raise pytest.UsageError(scrubbed(f"the run has no verdict, since {disk_full_reason(error)}")) from None


def _qualify(request: Request, stack: ExitStack) -> int:
    store, record = Store(request.cwd), Record(started=datetime.now(UTC).isoformat(timespec="microseconds"))
    record.scope.profile = request.profile and request.profile.upper()
    # An earlier pass must be gone before anything can go wrong.
    if request.junit:
        _clear(request.junit)
    if request.evidence:
        stack.enter_context(claimed(request.evidence))
    named = bundles_beside(request.evidence) if request.evidence and request.reuse else []
    recorded = Recorded([*named, *store.bundles()] if request.reuse else [])
    scratch = stack.enter_context(disposable_folder("run"))
    bundle = None
    if request.evidence:
        recorded.set_aside(request.evidence, scratch / "earlier")
        bundle = Bundle(request.evidence, record)
    subject = _subject(request, _setup(request, scratch), scratch)
    if bundle is None:
        bundle = stack.enter_context(_default_bundle(store, record))
    run = Run(
        request, subject, bundle, record, memo=None if request.evidence or request.ref else store.folder / "digests"
    )
    with internals.exit_is_not_success():
        run.execute(recorded)
    announce(record, request, subject.setup, bundle.folder, run.notes)
    return EXIT_CODES[record.verdict]


def _clear(junit: Path) -> None:
    try:
        junit.parent.mkdir(parents=True, exist_ok=True)
        junit.touch()
        junit.unlink()
    except OSError as error:
        raise InputError(f"--junitxml cannot be written there: {error.strerror}", junit) from None


def _setup(request: Request, scratch: Path) -> Setup:
    if request.ref:
        from pytest_olympus.evidence.revision import setup_at

        return setup_at(request.ref, request.cwd, request.source, request.config, scratch / "ref")
    return find_setup(request.cwd, request.source, request.config)


def _subject(request: Request, setup: Setup, scratch: Path) -> Subject:
    validate(setup)
    require_asserts(setup)
    if request.profile is None and not (request.suites or request.changed):
        raise InputError(
            "say what to run: --olympus-profile=FAST, FULL or RUNTIME, --olympus-suite or --olympus-changed"
        )
    profile = request.profile and known_profile(request.profile, setup)
    subject = Subject(scratch, setup, qualifying=True, builds=profile != "FAST")
    if not subject.is_generated:
        # A source with no pack is refused before any folder is made in it.
        with blaming_gaps(setup):
            subject.pack  # noqa: B018
    return subject


@contextmanager
def _default_bundle(store: Store, record: Record) -> Iterator[Bundle]:
    bundle = Bundle(store.new_folder(), record)
    try:
        yield bundle
    except (Refused, InputError):
        remove_folder(bundle.folder)
        raise
    store.prune()
