"""Runs one trial: a new project and home, the real runtime confined to them, and the relay as its model."""

from __future__ import annotations

import re
import shlex
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from pytest_olympus.adapters import adapter_for
from pytest_olympus.errors import HarnessError, NotRun, OlympusError, PackFault
from pytest_olympus.installers.deploy import deployed_in_scope
from pytest_olympus.live.cases import Case
from pytest_olympus.live.confinement import confinement_of, require_confinement
from pytest_olympus.live.record import Ending, Trial
from pytest_olympus.live.runtime import READABLE_HINT, TrialSite
from pytest_olympus.live.skills import SkillWatch
from pytest_olympus.pack.config.live import Live
from pytest_olympus.pack.config.section import fill, listed
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_installed
from pytest_olympus.runtimes.budget import Budget
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.provider import Provider, ReplyLost
from pytest_olympus.runtimes.relay import Relay, Tokens
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.run import PendingAsk, PendingQuestion, Run
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox import clock
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes import process
from pytest_olympus.sandbox.project import GitProject
from pytest_olympus.sandbox.tools import check_tool, find_program
from pytest_olympus.traces.model import End, Family
from pytest_olympus.traces.observed import add_tiers


class _Stop(OlympusError):
    """The trial need not, or may not, go on. `trial` is what it had shown by then."""

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial.ending)
        self.trial = trial


@dataclass(frozen=True)
class TrialRunner:
    """Runs trials of one pack with one provider. `scratch` is the folder that the run's workers share.

    `setup` is the user's, with the rules. In a comparison the pack may come from a ref instead.
    """

    pack: Pack
    setup: Setup
    settings: Live
    budget: Budget
    scratch: Path
    key: str = field(repr=False)

    def run(self, case: Case, runtime: str, is_settled: Callable[[Trial], bool]) -> Trial:
        """Raises ReplyLost if another try may do better, and any other NotRun if it would not."""
        adapter = adapter_for(runtime)
        relay = Relay(Provider(self.settings, self.key), self.budget)
        require_machine(self.pack, self.settings, case, runtime)
        self.budget.require_some()
        version = check_tool(adapter.program).get(adapter.program, "unknown")
        with disposable_folder("trial") as folder, ModelServer() as server, server.playing(relay):
            home = Home.create(folder)
            for variable, value in self.pack.setup.config.mcp_env.items():
                home.env.setdefault(variable, value)
            project = GitProject.create(folder / "project", case.files or None, home.env)
            with deployed_in_scope(self.pack, self.scratch, project.path, home, runtime, None):
                home = replace(home, confinement=confinement_of(folder, self.setup, self.settings, self.scratch))
                site = TrialSite(self.pack, project, home, server, relay)
                skills = SkillWatch(
                    read_installed(project.path, home.env), runtime, [case.prompt, *case.files.values()]
                )
                watch = _Watch(case, relay, skills, is_settled, self.settings.host, version)
                relay.admit = watch.admit
                trial = self._play(site, case, runtime, watch)
                if case.then and trial.ending == "finished":
                    _run_then(case, site, trial)
        return trial

    def _play(self, site: TrialSite, case: Case, runtime: str, watch: _Watch) -> Trial:
        with ExitStack() as stack:
            try:
                run = stack.enter_context(adapter_for(runtime).live.started(site, case, self.settings.model))
            except PackFault as fault:
                # Confinement may be the cause, and no model has chosen anything.
                raise NotRun(f"the trial could not begin: {fault}\n{READABLE_HINT}") from None
            with clock.waiting():
                return watch.follow(run)


def require_machine(pack: Pack, settings: Live, case: Case, runtime: str) -> None:
    """Whatever the machine lacks is found here, before a request is paid for."""
    adapter = adapter_for(runtime)
    require_confinement(settings)
    if case.then and _is_bare_name(case.then[0]) and not find_program(case.then[0]):
        raise NotRun(f"`then` needs {case.then[0]}, which is not on PATH")
    if pack.setup.config.external is None and (parts := adapter.live.external(pack)):
        raise NotRun(
            f"the model would choose without what needs the network ({', '.join(parts)}); "
            "set `external` to `run` or `skip` in olympus.yaml"
        )
    check_tool(adapter.program)
    adapter.live.require_tools(pack)


class _Watch:
    """Follows a family until it ends or must be stopped, and answers for its user."""

    def __init__(
        self, case: Case, relay: Relay, skills: SkillWatch, is_settled: Callable[[Trial], bool], host: str, version: str
    ) -> None:
        self._case, self._relay, self._skills, self._is_settled = case, relay, skills, is_settled
        self._host, self._version = host, version
        self._run: Run | None = None
        self._began, self._started = time.monotonic(), datetime.now(UTC).isoformat(timespec="seconds")

    def admit(self, request: Request) -> None:
        """On the server's thread, before each request is paid for."""
        self._skills.read(request)
        if self._run is None or not self._relay.tool_calls:
            return
        if self._relay.tool_calls > self._case.max_calls:
            raise _Stop(self._so_far(self._run, "max_calls"))
        try:
            trial = self._so_far(self._run, "settled")
        except HarnessError:  # the runtime is just writing its record
            return
        if self._is_settled(trial):
            raise _Stop(trial)

    def follow(self, run: Run) -> Trial:
        self._run, self._began = run, time.monotonic()
        try:
            return self._wait(run)
        except _Stop as stop:
            _require_no_failed_turn(stop.trial.family)
            return stop.trial
        except (HarnessError, PackFault) as error:
            raise ReplyLost(f"the runtime failed: {error}") from None
        finally:
            self._relay.close()

    def _wait(self, run: Run) -> Trial:
        def is_over() -> bool:
            return self._has_ended(run) or self._seconds() > self._case.timeout

        notifier.wait_until(is_over, float("inf"))
        if not self._has_ended(run):
            self._relay.close()
            try:
                return self._so_far(run, "timeout")
            except HarnessError:
                raise NotRun("a trial met its `timeout` before the runtime had recorded anything") from None
        family = run.family()
        self._raise_stop()
        if not self._relay.models:
            raise NotRun("the runtime ended the session before it asked the model anything; RUNTIME may say why")
        _require_no_failed_turn(family)
        return self._trial(family, "finished")

    def _has_ended(self, run: Run) -> bool:
        self._raise_stop()
        # Refusing one request can settle others, so each is fetched anew.
        while asks := run.asks():
            _answer_ask(asks[0], self._case)
        while questions := run.questions():
            _answer_question(questions[0], self._case)
        return not run.busy() and not run.unconfirmed()

    def _raise_stop(self) -> None:
        if self._relay.stopped:
            raise self._relay.stopped
        self._relay.raise_faults()

    def _seconds(self) -> float:
        return max(0.0, time.monotonic() - self._began - self._relay.paused)

    def _so_far(self, run: Run, ending: Ending) -> Trial:
        family = run.family()
        return self._trial(msgspec.structs.replace(family, doubts=[*family.doubts, "the trial was stopped"]), ending)

    def _trial(self, family: Family, ending: Ending) -> Trial:
        names = {member.id: member.name for member in family.members}
        by_agent: defaultdict[str, Tokens] = defaultdict(Tokens)
        for session, tokens in self._relay.tokens.copy().items():
            by_agent[names.get(session, "(the runtime)")].add(tokens)
        return Trial(
            add_tiers(family, self._relay.requests),
            ending,
            skills=sorted(self._skills.loaded),
            unseen_skills=self._skills.unseen,
            tokens=dict(by_agent),
            seconds=round(self._seconds(), 3),
            host=self._host,
            models=sorted(self._relay.models),
            runtime_version=self._version,
            started=self._started,
            paused=round(self._relay.paused, 3),
        )


def _require_no_failed_turn(family: Family) -> None:
    """What a parent does once its child has broken down is not what the case asks about."""
    for event in family.events:
        if isinstance(event, End) and event.outcome == "failed":
            name = next(member.name for member in family.members if member.id == event.member)
            raise ReplyLost(f"the runtime failed a turn of {name}, though the provider had answered")


def _answer_ask(ask: PendingAsk, case: Case) -> None:
    globs = listed(case.approve.get(ask.action))
    for resource in ask.resources or ("",):
        if not any(fnmatchcase(_without_shell(resource), glob) for glob in globs):
            ask.reject("The user refused this.")
            return
    ask.approve()


def _without_shell(resource: str) -> str:
    """A runtime may ask about `bash -lc 'npm test'` where the model wrote `npm test`."""
    with suppress(ValueError):
        match shlex.split(resource):
            case [shell, "-c" | "-lc", command] if shell.endswith("sh"):
                return command
    return resource


def _answer_question(question: PendingQuestion, case: Case) -> None:
    choices: dict[str, str] = {}
    for text in question.texts:
        for glob, answer in case.answers.items():
            if fnmatchcase(text.casefold(), glob.casefold()):
                choices.setdefault(text, answer)
    if choices:
        question.answer_each(choices)
    else:
        question.cancel()


def _is_bare_name(program: str) -> bool:
    """Such a program is the machine's. One with a path may be the model's own work."""
    return re.fullmatch(r"[\w.+-]+", program) is not None


def _run_then(case: Case, site: TrialSite, trial: Trial) -> None:
    """It may run what the model wrote, so it is confined as the model was."""
    argv = fill(case.then or (), python=sys.executable)
    try:
        result = process.run(
            argv, cwd=site.project.path, env=site.home.env, timeout=case.timeout, confinement=site.home.confinement
        )
    except process.CannotStart as error:
        trial.then_failure = str(error)
        return
    if result.stderr.startswith("bwrap:") and _is_bare_name(argv[0]):
        raise NotRun(
            f"`then` cannot start in the trial ({result.stderr.strip()}); list its files under `live.readable`"
        )
    if result.timed_out:
        trial.ending = "timeout"
    elif result.exit:
        trial.then_failure = result.describe()
