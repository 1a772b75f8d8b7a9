"""`init --try`: runs the likely installer in disposable folders, and keeps the call that installed most."""

from __future__ import annotations

import dataclasses
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from msgspec.structs import replace

from pytest_olympus.adapters import adapters
from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.installer import argument_lists, entry_for, later_commands
from pytest_olympus.adoption.programs import Program
from pytest_olympus.errors import InputError, NotRun, PackFault
from pytest_olympus.evidence.views.wording import cut, last_words, summary_of, without_temporary_paths
from pytest_olympus.installers import config_folders
from pytest_olympus.installers.commands import Job, changes_the_machine
from pytest_olympus.installers.copies import written_in
from pytest_olympus.installers.parts import Parts, counterpart, parts_of
from pytest_olympus.installers.refusals import shows_network_failure
from pytest_olympus.installers.stage import Stage, staged
from pytest_olympus.installers.step import Step
from pytest_olympus.pack.config.installer import Installer, InstallScope, MockAnswer
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_unbuilt
from pytest_olympus.sandbox.confinement.system import can_confine
from pytest_olympus.sandbox.folders import disposable_folder, write_file

MAX_PROGRAMS = 4
MAX_ARGUMENT_LISTS = 8
AGENT_KINDS = ("agent", "role")
_MOST_ANSWERS = 10
# An install may take this many times as long on a busy machine, and must not fail for that.
_SLOWER_MACHINE = 10
_ASKS = re.compile(r"\bread +-\w*p|\bread +(?:-r +)?\w+\s*$|\binput\(|readline|Read-Host", re.MULTILINE)
# The first file or folder in a path that is not one of the folders which many programs share.
_OWN_PLACE = re.compile(r"(?:\.config/|\.local/(?:share|state|bin)/|AppData/\w+/|Library/[^/]+/)?[^/]+")
_DOWNLOADS = "tried to download something, which --try does not allow"
# Node 20 takes no proxy from the environment.
_NO_LOOKUPS = """\
require("dns").lookup = (host, ...rest) =>
  process.nextTick(rest.pop(), new Error(`getaddrinfo ENOTFOUND ${host}`));
"""


@dataclass
class Attempt:
    """One install. `parts` are what loads after it, and are empty if it failed. `failure` then says why."""

    program: Program
    entry: Installer
    parts: Parts = field(default_factory=dict)
    failure: str = ""
    output: str = ""
    refused_calls: list[list[str]] = field(default_factory=list)
    is_stuck: bool = False
    """It could not start, or did not end, so other arguments are not worth a try."""

    @property
    def command(self) -> str:
        return cut(" ".join(self.entry.install), 120)


def try_installers(checkout: Checkout, programs: list[Program], pack: Pack, say: Callable[[str], None]) -> Attempt:
    """The attempt that installed most of `pack`, with all that was seen in its entry. Otherwise the first failure.

    `say` is told of each call before it is tried, since that may take minutes.
    """
    if not can_confine():
        raise InputError("--try needs confinement, which takes Linux 5.19 with Landlock, or macOS; leave it out")
    with disposable_folder("try") as scratch, _no_downloads(scratch) as env:
        return _Trial(checkout, pack, scratch, env, say).best_of(programs[:MAX_PROGRAMS])


@contextmanager
def _no_downloads(scratch: Path) -> Iterator[dict[str, str]]:
    """Variables under which a download fails. An installer that fetched a release would not test the source."""
    preload = write_file(scratch, "no-downloads.cjs", _NO_LOOKUPS)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        yield {
            "http_proxy": proxy,
            "https_proxy": proxy,
            "no_proxy": "127.0.0.1,localhost",
            "NODE_OPTIONS": f'--require "{preload.as_posix()}"',
        }


class _Trial:
    def __init__(
        self, checkout: Checkout, pack: Pack, scratch: Path, env: dict[str, str], say: Callable[[str], None]
    ) -> None:
        self._say = say
        self._checkout, self._pack, self._scratch, self._env = checkout, pack, scratch, env
        self._wanted = [key for key, part in parts_of(pack).items() if not part.shared]
        self._has_config_folders = True

    def best_of(self, programs: list[Program]) -> Attempt:
        attempts = []
        for attempt in self._attempts(programs):
            attempts.append(attempt)
            if attempt.parts and self._covered(attempt) == len(self._wanted):
                break
        first = attempts[0]
        if not (first.is_stuck or any(attempt.parts for attempt in attempts)):
            # An installer that brings a whole config folder may refuse to replace one.
            self._has_config_folders = False
            attempts.append(self._install(first.program, first.entry))
        best = max(attempts, key=lambda attempt: (self._covered(attempt), len(attempt.parts)))
        if best.parts and self._wanted and all(part.shared for part in best.parts.values()):
            # It is one step of an install. Taken for the whole, it would leave the pack itself unjudged.
            if attempts[0].failure and attempts[0].program.file != best.program.file:
                return attempts[0]
            return Attempt(best.program, best.entry, failure="wrote only settings, and none of the pack's own files")
        if best.parts:
            best.entry = self._with_later_commands(best)
        return best

    def _covered(self, attempt: Attempt) -> int:
        return sum(counterpart(key, attempt.parts) is not None for key in self._wanted)

    def _attempts(self, programs: list[Program]) -> Iterator[Attempt]:
        for program in programs:
            needs_prepare = True
            # A package's dependencies take the network, and may serve only its other commands.
            if program.prepare and program.file in self._checkout.names:
                for number, attempt in enumerate(self._calls_of(dataclasses.replace(program, prepare=[]))):
                    # If the likeliest call downloads the pack, no dependency will help it.
                    if attempt.parts or (number == 0 and attempt.failure == _DOWNLOADS):
                        needs_prepare = False
                        yield attempt
            if needs_prepare:
                yield from self._calls_of(program)

    def _calls_of(self, program: Program) -> Iterator[Attempt]:
        for arguments in argument_lists(self._checkout, program)[:MAX_ARGUMENT_LISTS]:
            entry = entry_for(self._checkout, program, self._for_all_agents(arguments))
            self._say(f"Trying `{Attempt(program, entry).command}`")
            attempt = self._install(program, entry)
            if attempt.is_stuck:
                yield attempt
                return
            yield self._helped(attempt)

    def _for_all_agents(self, arguments: list[str]) -> list[str]:
        """Where a README's example names a few of the pack's agents, all of them are asked for."""
        agents = [key.name for key in self._wanted if key.kind in AGENT_KINDS]
        widened: list[str] = []
        for word in arguments:
            if not set(word.split(",")) <= set(agents):
                widened.append(word)
            elif "," in word:
                widened.append(",".join(agents))
            else:
                widened += [name for name in agents if name not in widened]
        return widened

    def _helped(self, attempt: Attempt) -> Attempt:
        """Give an install that left nothing the mocks and the answers that it may have lacked."""
        if not attempt.parts and (mocks := self._wanted_mocks(attempt)):
            attempt = self._install(attempt.program, replace(attempt.entry, mocks=mocks))
        if attempt.parts or not (_ASKS.search(attempt.program.text) or "EOFError" in attempt.output):
            return attempt
        for answer in ("\n", "y\n", "1\n"):
            answered = self._install(attempt.program, replace(attempt.entry, stdin=answer * _MOST_ANSWERS))
            if answered.is_stuck:
                break
            if answered.parts:
                return self._with_fewest_answers(answered, answer)
        return attempt

    def _with_fewest_answers(self, answered: Attempt, answer: str) -> Attempt:
        """A spare `y` would agree to overwrite a user's file in the checks."""
        for number in range(1, _MOST_ANSWERS):
            attempt = self._install(answered.program, replace(answered.entry, stdin=answer * number))
            if len(attempt.parts) == len(answered.parts):
                return attempt
        return answered

    def _wanted_mocks(self, attempt: Attempt) -> dict[str, list[MockAnswer]]:
        """For an install of dependencies, and for the release of a runtime that the README names."""
        mocks = {}
        for call in attempt.refused_calls:
            if call[1:2] in (["install"], ["ci"]) and not changes_the_machine(call):
                mocks[call[0]] = [MockAnswer(call[1:2])]
        if "version" not in attempt.output.lower():
            return mocks
        for adapter in adapters():
            named = re.search(rf"{adapter.title}[^\n\d]{{1,30}}(\d+\.\d+\.\d+)", self._checkout.text("README.md"))
            if named:
                mocks[adapter.program] = [MockAnswer(["--version"], adapter.adoption.version_reply(named[1]))]
        return mocks

    @contextmanager
    def _stage(self, program: Program, entry: Installer) -> Iterator[Stage]:
        pack, scratch = self._pack, self._scratch
        if program.prepare and not pack.setup.config.prepare:
            # A scratch folder holds one copy of the source, so the prepared one needs its own.
            scratch = scratch / "prepared"
            scratch.mkdir(exist_ok=True)
            pack = read_unbuilt(Setup(pack.source, replace(pack.setup.config, prepare=program.prepare)))
        job = Job(pack, replace(entry, env=entry.env | self._env), scratch)
        with disposable_folder("try") as folder, staged(job, folder) as stage:
            if not self._has_config_folders:
                config_folders.remove_empty(stage.home)
            yield stage

    def _install(self, program: Program, entry: Installer) -> Attempt:
        try:
            with self._stage(program, entry) as stage:
                began = monotonic()
                step = stage.run(entry.install)
                timeout = max(entry.timeout, round(_SLOWER_MACHINE * (monotonic() - began)))
                parts = parts_of(stage.read()) if step.ok else {}
                if parts:
                    scope = _scope_of(parts)
                    seen = replace(entry, scope=scope, timeout=timeout, also_writes=_also_written(stage, step, scope))
                    return Attempt(program, seen, parts)
        except (PackFault, NotRun) as error:
            failure = without_temporary_paths(f"stopped: {summary_of(str(error))}")
            return Attempt(program, entry, failure=failure, is_stuck=True)
        return Attempt(program, entry, {}, _why_nothing(step), step.result.output, step.refused_calls)

    def _with_later_commands(self, attempt: Attempt) -> Installer:
        """Only those that succeed after an install. Whether they do the right thing is for FULL to say."""
        entry = attempt.entry
        for key, commands in later_commands(self._checkout, attempt.program, entry.install).items():
            for command in commands:
                if self._works(attempt.program, entry, command, must_remove=key == "uninstall"):
                    entry = replace(entry, **{key: command})
                    break
        return entry

    def _works(self, program: Program, entry: Installer, command: list[str], *, must_remove: bool) -> bool:
        with self._stage(program, entry) as stage:
            try:
                stage.install()
                step = stage.run(command)
            except (PackFault, NotRun):
                return False
        return step.ok and (not must_remove or any(change.after is None for change in step.changes))


def _scope_of(parts: Parts) -> InstallScope:
    in_project = sum(part.file.scope == "project" for part in parts.values())
    return "project" if 2 * in_project >= len(parts) else "global"


def _also_written(stage: Stage, step: Step, scope: InstallScope) -> list[str]:
    """Globs for what it wrote in the other scope, and in its own source."""
    folder, placeholder = ("home/", "{home}") if scope == "project" else ("project/", "{target}")
    written = [each.path.removeprefix(folder) for each in step.changes if each.path.startswith(folder)]
    parents = {parent.as_posix() for name in written for parent in Path(name).parents}
    globs = set()
    for name in set(written) - parents:
        own = _OWN_PLACE.match(name)
        if own and own[0] != name:
            globs.add(f"{placeholder}/{own[0]}/**")
        else:
            globs.add(f"{placeholder}/{name}")
    in_source = set(written_in(stage.source))
    for name in in_source:
        if name.rpartition("/")[0] not in in_source:
            globs.add(f"{{source}}/{name}")
            if (stage.source.folder / name).is_dir():
                globs.add(f"{{source}}/{name}/**")
    return sorted(globs)


def _why_nothing(step: Step) -> str:
    if shows_network_failure(step.result):
        return _DOWNLOADS
    if step.ok:
        return "left nothing that a runtime loads"
    if step.refused_calls:
        return without_temporary_paths(f"failed. {step.cause}")
    said = last_words((step.result.stderr.strip() or step.result.stdout).splitlines())
    return without_temporary_paths(f"exited with {step.result.exit}: {said}".rstrip(": "))
