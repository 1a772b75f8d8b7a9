"""Sets up the qualification's own pytest session, in the controller and in each xdist worker."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from traceback import extract_tb

import msgspec
import pytest

from pytest_olympus.errors import OlympusError
from pytest_olympus.live.key import withheld_key
from pytest_olympus.pack.config.load import read_setup
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification import internals
from pytest_olympus.qualification.messages import RunSpec, WorkerReport
from pytest_olympus.qualification.results.captured import bound_capture
from pytest_olympus.qualification.results.ledger import Ledger
from pytest_olympus.qualification.results.outcomes import Outcomes
from pytest_olympus.qualification.selection.collection import Collection
from pytest_olympus.qualification.selection.profiles import is_live
from pytest_olympus.qualification.startup.interpreter import restore_script_paths
from pytest_olympus.qualification.startup.remote import OwnCheckout
from pytest_olympus.qualification.startup.validation import suite_paths, test_files
from pytest_olympus.qualification.subject import SUBJECT, Subject


def arguments(spec: RunSpec, setup: Setup) -> list[str]:
    """What makes the session ours. None of it names a file, so it also serves a worker on another machine."""
    loose = _loose_files(setup)
    return [
        f"--olympus-spec={spec.encode()}",
        f"--config-file={os.devnull}",
        "-pno:cacheprovider",
        "--continue-on-collection-errors",
        "--no-header",
        "-rN",
        f"--override-ini=timeout={setup.config.timeout}",
        "--override-ini=disable_test_id_escaping_and_forfeit_all_rights_to_community_support=true",
        # The pack's ini file, which may register its markers, is not read.
        "-Wignore::pytest.PytestUnknownMarkWarning",
        "-Wignore::pytest.PytestAssertRewriteWarning",
        # By default pytest cannot import two files of one name, and the pack's own `--import-mode` is not read.
        *(["--import-mode=importlib"] if len({file.name for file in loose}) < len(loose) else []),
    ]


def _loose_files(setup: Setup) -> set[Path]:
    """The test files that lie in no package."""
    files = (file for suite in suite_paths(setup) for file in test_files(suite))
    return {file for file in files if not file.with_name("__init__.py").exists()}


@contextmanager
def enter(config: pytest.Config) -> Iterator[None]:
    """Point pytest at the pack's suites. The block is pytest's loading of their conftests."""
    internals.check_pytest()
    given = config.known_args_namespace
    spec = RunSpec.decode(given.olympus_spec)
    ledger = next((plugin for plugin in config.invocation_params.plugins or () if isinstance(plugin, Ledger)), None)
    role = ledger or _Worker(config, spec)
    subject = config.stash[SUBJECT] = role.subject
    key = _withhold_key(config, subject.setup)
    suites = [str(path) for path in suite_paths(subject.setup)]
    if given.importmode == "importlib":  # a test can still import the modules beside it
        sys.path += sorted({str(file.parent) for file in _loose_files(subject.setup)})
    internals.set_root(config, subject.setup.base)
    given.file_or_dir, given.noconftest, given.confcutdir = suites, not suites, str(subject.setup.base)
    role.collection = Collection(subject, spec, suites)
    config.pluginmanager.register(role.collection)
    config.pluginmanager.register(Outcomes(subject, is_remote=str(subject.scratch) != spec.scratch))
    if not ledger:
        config.pluginmanager.register(role)
    if is_live(spec.profile, subject.setup):
        from pytest_olympus.qualification.live.session import begin

        begin(config, subject, spec, ledger, key)
    try:
        yield
    except Exception as error:
        failure = internals.conftest_failure(error)
        if not (ledger and failure):
            raise
        # pytest would print the error as it is, secrets and all.
        path, cause = failure
        lines = [frame.lineno for frame in extract_tb(cause.__traceback__) if frame.filename == str(path)]
        place = ":".join(map(str, [subject.setup.relative(path), *lines[-1:]]))
        ledger.broke("conftest", f"{place} cannot be imported: {cause!r}")
        raise pytest.UsageError from None
    bound_capture(config)


def _withhold_key(config: pytest.Config, setup: Setup) -> str:
    """In every profile, and before a conftest is loaded or a worker started."""
    stack = ExitStack()
    config.add_cleanup(stack.close)
    return stack.enter_context(withheld_key(setup.config.live))


class _Worker:
    collection: Collection

    def __init__(self, config: pytest.Config, spec: RunSpec) -> None:
        self._own: OwnCheckout | None = None
        self._refusal: str | None = None
        restore_script_paths()
        cwd = config.invocation_params.dir
        if str(cwd) == spec.cwd and os.path.isdir(spec.scratch):
            setup = read_setup(Path(spec.source), Path(spec.file) if spec.file else None)
            self.subject = Subject(Path(spec.scratch), setup, qualifying=True, builds=spec.builds)
            return
        try:
            self._own = OwnCheckout(cwd, spec)
        except OlympusError as error:
            # Raised now, it would look like a crash, and xdist would start the worker again and again.
            self._refusal = f"a remote worker was refused: {error}"
            self.subject = Subject(cwd, Setup(cwd))
        else:
            self.subject = self._own.subject

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        if self._refusal:
            raise pytest.UsageError(self._refusal)

    def pytest_keyboard_interrupt(self) -> None:
        # Otherwise, after pytest.exit(returncode=0), xdist takes the worker for finished and fails an assertion.
        self._session.shouldstop = "a check ended the run"

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session = session

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        report = WorkerReport(self.collection.plan, self._own.close() if self._own else [])
        session.config.workeroutput["olympus"] = msgspec.msgpack.encode(report)  # type: ignore[attr-defined]
