"""One run on the controller: survey the source, run or reuse the checks, and finish the record."""

from __future__ import annotations

import platform
import sys
import time
from pathlib import Path

import msgspec
import pytest

from pytest_olympus import __version__
from pytest_olympus.disk import is_disk_full
from pytest_olympus.errors import HarnessError, NotRun, PackFault
from pytest_olympus.evidence import bundle as bundles
from pytest_olympus.evidence.authority import authority_of
from pytest_olympus.evidence.fingerprint import Contents
from pytest_olympus.evidence.record import Check, Platform, Record, Source, Times, status_of, verdict_of
from pytest_olympus.evidence.views import html, markdown
from pytest_olympus.evidence.views.terminal import Notes
from pytest_olympus.qualification.messages import Plan, RunSpec
from pytest_olympus.qualification.results.caveats import (
    action_limits,
    confinement_limits,
    context_limits,
    limits_of,
    release_limits,
    unused_accepts,
)
from pytest_olympus.qualification.results.completeness import Completeness
from pytest_olympus.qualification.results.ledger import Ledger
from pytest_olympus.qualification.results.write_guard import WriteGuard
from pytest_olympus.qualification.selection.reuse import Keys, Recorded
from pytest_olympus.qualification.startup import session
from pytest_olympus.qualification.startup.interpreter import sparing_bytecode
from pytest_olympus.qualification.startup.remote import describe_checkout
from pytest_olympus.qualification.startup.request import Request
from pytest_olympus.qualification.subject import Subject
from pytest_olympus.redaction import scrubbed
from pytest_olympus.terminal_text import printable

_MOST_IGNORED = 10


class Refused(Exception):
    """pytest has refused an option, and has already said why."""


class Run:
    def __init__(
        self, request: Request, subject: Subject, bundle: bundles.Bundle, record: Record, memo: Path | None
    ) -> None:
        self.notes = Notes()
        self._request, self._subject, self._bundle, self._record = request, subject, bundle, record
        self._guard = WriteGuard(subject, request.outputs)
        self._contents = Contents(self._guard.before, memo)
        self._completeness = Completeness(subject, self._guard.before)
        self._keys = Keys(subject, self._contents, asks_runtimes=record.scope.profile not in ("FAST", "FULL"))
        self._ledger = Ledger(subject, bundle)
        self._plan = Plan(suites=request.suites or ([] if request.changed else None))

    def execute(self, recorded: Recorded) -> None:
        record = self._record
        self._describe()
        passes = recorded.passes(self._keys)
        is_whole = not (self._request.suites or self._request.changed or self._request.narrowed)
        earlier = recorded.whole_run(record.scope.profile, self._keys) if is_whole else None
        refusal = self._completeness.refusal()
        if earlier and not refusal and all(check.id in passes for check in earlier.checks):
            record.scope, record.authority, record.warnings = earlier.scope, earlier.authority, earlier.warnings
            record.checks = [self._reuse(*passes[check.id]) for check in earlier.checks]
            record.inputs = earlier.inputs
        else:
            with sparing_bytecode(self._guard.before.index):
                record.checks = refusal or self._build() or self._run_checks(passes)
            self._summarise()
        self._finish()

    def _describe(self) -> None:
        record, contents, setup = self._record, self._contents, self._subject.setup
        survey = contents.survey
        dirty = bool(contents.uncommitted) if survey.in_git else None
        folder = printable(survey.name_of(setup.source))
        record.source = Source(survey.commit, self._request.ref, dirty, contents.fingerprint, folder, setup.digest)
        record.source.ignored = [printable(name) for name in self._completeness.ignored[:_MOST_IGNORED]]
        record.source.sparse = self._completeness.is_sparse
        record.platform = Platform(sys.platform, platform.release(), platform.machine())
        record.tools = {
            "pytest-olympus": __version__,
            "pytest": pytest.__version__,
            "python": platform.python_version(),
        }

    def _build(self) -> list[Check]:
        """`prepare`, and the installer of an installed layout, run first. If they fail, that is the run's one check."""
        try:
            self._record.authority = authority_of(self._subject.pack)
        except (PackFault, NotRun, HarnessError) as error:
            return [Check("run::prepare", "run", status_of(error), scrubbed(str(error)), "SYNTHETIC")]
        return []

    def _run_checks(self, passes: dict[str, tuple[Check, Record, Path]]) -> list[Check]:
        ledger = self._ledger
        spec = self._spec({name: check.inputs.depends for name, (check, *_) in passes.items() if check.inputs})
        arguments = [*session.arguments(spec, self._subject.setup), *self._request.args]
        if self._request.needs_timeout_plugin:
            arguments.append("-ptimeout")
        plugins: list[object] = [ledger]
        # FAST is over before a worker could start, and LIVE's pace is for its user to choose.
        if self._request.may_take_workers and spec.profile not in ("FAST", "LIVE"):
            from pytest_olympus.qualification.startup.workers import AutomaticWorkers

            plugins.append(AutomaticWorkers())
        try:
            if pytest.main(arguments, plugins=plugins) == pytest.ExitCode.USAGE_ERROR and not ledger.settled:
                raise Refused
        except (Refused, KeyboardInterrupt) as error:
            if isinstance(error, Refused) and not ledger.outcomes:
                raise
        except BaseException as error:  # a conftest's hook can raise anything, SystemExit(0) included
            if is_disk_full(error):
                raise
            ledger.broke("pytest", f"pytest itself failed: {error!r}")
        if ledger.disk_full:
            raise ledger.disk_full
        plan = self._plan = ledger.plan or self._plan
        checks = ledger.checks(
            {planned.id: self._reuse(*passes[planned.id]) for planned in plan.checks if planned.reused}
        )
        for planned, check in zip(plan.checks, checks, strict=False):
            if planned.node in ledger.kept_folders:
                self.notes.work_folders[check.id] = ledger.kept_folders[planned.node]
            # What a remote worker has installed is not known here.
            if check.status != "NOT RUN" and not check.ran_on:
                check.inputs = self._keys.inputs(planned.depends)
        self._record.tools |= ledger.tools
        self.notes.printed, self.notes.told_reasons = ledger.printed, ledger.told_reasons
        return checks

    def _spec(self, reusable: dict[str, list[str]]) -> RunSpec:
        request, subject, setup = self._request, self._subject, self._subject.setup
        spec = RunSpec(
            str(request.cwd),
            str(subject.scratch),
            str(setup.source),
            str(setup.file) if setup.file else None,
            subject.builds,
        )
        spec.profile, spec.suites, spec.reusable = self._record.scope.profile, request.suites, reusable
        if request.changed:
            from pytest_olympus.qualification.selection.changes import changes_since

            spec.changes = changes_since(request.changed, self._contents, subject)
        if request.remote:
            spec.checkout = describe_checkout(setup, self._contents, by_ref=request.ref is not None)
        return spec

    def _reuse(self, check: Check, record: Record, folder: Path) -> Check:
        self._record.tools = record.tools | self._record.tools
        artifacts = [
            self._bundle.add(check.id, artifact.path.rpartition("/")[2], (folder / artifact.path).read_bytes())
            for artifact in check.artifacts
        ]
        return msgspec.structs.replace(check, reused=True, times=Times(), artifacts=artifacts)

    def _summarise(self) -> None:
        record, plan, scope = self._record, self._plan, self._record.scope
        scope.suites, scope.required, scope.not_configured = plan.suites, plan.required, plan.not_configured
        scope.changed_since, scope.reasons = self._request.changed, plan.reasons
        scope.complete = plan.suites is None and self._ledger.plan is not None
        record.warnings = unused_accepts(record.checks, plan.whole_suites, self._subject.setup)
        record.inputs = self._keys.inputs(["source", "release-tags"])

    def _finish(self) -> None:
        record = self._record
        record.limits = release_limits(record.checks, record.tools, self._subject)
        self.notes.gaps = self._completeness.limits() + confinement_limits(self._subject)
        self.notes.gaps += context_limits(record.checks, self._subject.setup)
        self.notes.gaps += action_limits(record.checks, self._subject.setup)
        record.limits += limits_of(record.checks) + self.notes.gaps
        record.checks += self._guard.verdict(self._ledger.outcomes.values())
        if any(check.suite == "run" for check in record.checks):
            # Whatever went wrong with the run itself may have touched any result.
            record.inputs = None
            for check in record.checks:
                if check.held:
                    check.inputs = None
        nothing_changed = self._request.changed and self._ledger.plan and not record.checks
        record.verdict = "PASS" if nothing_changed else verdict_of(record.checks)
        worked = [check.times.technical_execution_s for check in record.checks]
        observed = [seconds for seconds in worked if seconds is not None]
        elapsed = time.perf_counter() - self._request.began
        record.times, record.finished = Times(round(sum(observed), 6) if observed else None, round(elapsed, 6)), True
        views = {bundles.SUMMARY: markdown.render(record), bundles.PAGE: html.render(record, self._bundle.folder)}
        if junit := self._request.junit:
            from pytest_olympus.qualification.results.junit import complete

            reported = {outcome.check.id for outcome in self._ledger.outcomes.values()}
            complete(junit, [check for check in record.checks if check.id not in reported])
            if junit.is_relative_to(self._bundle.folder):
                views[junit.relative_to(self._bundle.folder).as_posix()] = junit.read_text(encoding="utf-8")
        self._bundle.finish(record, views)
