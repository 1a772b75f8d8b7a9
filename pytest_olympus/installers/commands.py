"""Runs an installer's commands, with its answers, its environment and its mocks."""

from __future__ import annotations

import functools
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil
from msgspec.structs import replace

from pytest_olympus.adapters import adapters, programs
from pytest_olympus.pack.config.installer import Installer
from pytest_olympus.pack.config.section import fill
from pytest_olympus.pack.model import Pack
from pytest_olympus.sandbox.confinement.policy import confined_to
from pytest_olympus.sandbox.folders import is_work_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import OwnedProcess, Result, run
from pytest_olympus.sandbox.tools import find_program

_INSTALLING = {"install", "i", "add", "link", "-g", "--global"}
_ESCALATORS = ("sudo", "doas", "su", "pkexec")
_FETCHERS = ("curl", "wget")
_DOWNLOADERS = (*_FETCHERS, "ssh", "scp", "gh")
_NODE_MANAGERS = ("npm", "npx", "pnpm", "yarn", "bun", "bunx")
_SYSTEM_MANAGERS = ("pip", "pip3", "pipx", "brew", "apt", "apt-get", "dnf", "yum", "pacman", "winget", "choco", "scoop")
# The rest are mocked only where they exist, or an installer would take this machine for one that has them.
_EVERYWHERE = ("sudo", "curl", "npm")
_MOST_SLOWDOWN = 10

JobKey = tuple[Path, Path, str]


@dataclass(frozen=True, eq=False)
class Job:
    """One `installer` entry of a pack. `scratch` is the folder that the run's workers share."""

    pack: Pack
    installer: Installer
    scratch: Path

    @property
    def key(self) -> JobKey:
        """The same for jobs whose fresh install is the same."""
        return self.scratch, self.pack.source, repr(replace(self.installer, upgrade_from=[]))


class Commands:
    """Runs commands in `target`, and adds its mocks to those of `home`. They write only in disposable folders."""

    def __init__(self, job: Job, source: Path, target: Path, home: Home) -> None:
        self._installer, self._target = job.installer, target
        self._values = {"source": source, "target": target, "home": home.path, "python": sys.executable}
        own = dict(zip(job.installer.env, self.filled(list(job.installer.env.values())), strict=True))
        # Where the real npm is let through, its global folder must still be a disposable one.
        self.env = home.env | {"npm_config_prefix": str(home.path / ".npm-global")} | own
        if "PATH" in own:
            self.env["PATH"] = home.mocks.first_on(own["PATH"])
        folders = _disposable_folders(job.installer, source, target, home)
        self._confinement = confined_to(*folders, protect=[job.pack.setup.source, job.scratch])
        for name in _mocked(job.installer):
            home.mocks.add(name, _refusal(name))
        self._mocks = home.mocks
        self._seen: dict[str, int] = {}
        _script(job, home)
        if job.installer.downloads:
            from pytest_olympus.installers.downloads import serve, served_folders

            served = served_folders(job.installer.served, source, job.pack.setup.source, job.scratch)
            serve(served, home.mocks.bin, self.env)

    def filled(self, words: Sequence[str]) -> list[str]:
        return fill(words, **self._values)

    def start(self, command: Sequence[str]) -> OwnedProcess:
        answers = self._installer.stdin
        process = OwnedProcess(
            self.filled(command),
            cwd=self._target,
            env=self.env,
            pipe_stdin=bool(answers),
            confinement=self._confinement,
        )
        if answers:
            process.feed(answers if answers.endswith("\n") else f"{answers}\n")
        return process

    def run(self, command: Sequence[str]) -> Result:
        """On a busy machine the command gets more time, so that `timeout` judges the installer and not the machine."""
        process, timeout = self.start(command), self._installer.timeout
        try:
            process.wait(timeout)
        except BaseException:
            process.stop()
            raise
        return process.finish(timeout * (slowdown() - 1))

    def refused(self) -> list[list[str]]:
        """The calls that a mock has refused since this was last asked."""
        found = []
        for mock in self._mocks.that_refused():
            calls = mock.calls
            found += [[mock.name, *call.argv] for call in calls[self._seen.get(mock.name, 0) :] if call.refused]
            self._seen[mock.name] = len(calls)
        return found


def slowdown() -> float:
    """How many times as long a command takes now as on an idle machine, going by the last minute's load."""
    load = psutil.getloadavg()[0] / (os.cpu_count() or 1)
    return min(max(load, 1), _MOST_SLOWDOWN)


def run_in_source(
    command: Sequence[str], source: Path, home: Home, timeout: float, *, copy_of: Path | None = None
) -> Result:
    """For `prepare` and `render`, which have no mocks, and whose `{target}` is the source.

    If `source` is a disposable `copy_of` the real one, the command is confined to it and to the home.
    """
    confinement = None
    if copy_of:
        confinement = confined_to(source, home.path, home.temp, protect=[copy_of])
    argv = fill(command, source=source, target=source, home=home.path, python=sys.executable)
    return run(argv, cwd=source, env=home.env, timeout=timeout, confinement=confinement)


def describe_run(result: Result, refused: Sequence[Sequence[str]]) -> str:
    calls = dict.fromkeys(shlex.join(call)[:300] for call in refused[:10])
    return "\n".join([result.describe(), *(f"--- a mock refused `{call}`" for call in calls)])


def key_for(call: Sequence[str]) -> str:
    """How to let a refused call through."""
    if call[0] in _FETCHERS:
        return "If the pack's own files are at that URL, name it under `downloads`; else script the call under `mocks`"
    return "Script it under `mocks`"


def changes_the_machine(call: Sequence[str]) -> bool:
    """A Node package manager installs into its own folder, unless it is told otherwise."""
    if call[0] in _NODE_MANAGERS:
        return not {"-g", "--global", "--location=global", "global", "link"}.isdisjoint(call)
    return call[0] in _ESCALATORS or not _INSTALLING.isdisjoint(call)


def _disposable_folders(installer: Installer, source: Path, target: Path, home: Home) -> list[Path]:
    """A write beside the project or the home is let through, since it harms nothing and is seen on disk."""
    folders = [source, target, home.path.parent, home.mocks.bin.parent]
    if is_work_folder(target.parent):
        folders.append(target.parent)
    if any(glob.startswith("{source}/../") for glob in installer.also_writes):
        folders.append(source.parent)
    return folders


def _refusal(name: str) -> str:
    if name in _FETCHERS:
        return f"an installer under test gets a mock {name}; name the URL under `downloads` in olympus.yaml"
    return f"an installer under test gets a mock {name}; script this call under `mocks` in olympus.yaml"


def _mocked(installer: Installer) -> list[str]:
    commands = (installer.install, installer.dry_run, installer.verify, installer.update, installer.uninstall)
    launchers = {command[0] for command in commands if command} & set(_NODE_MANAGERS)
    usual = [name for name in _dangerous(os.environ.get("PATH")) if name not in launchers]
    names = dict.fromkeys([*programs(), *usual, *installer.mocks])
    return [name for name in names if installer.mocks.get(name) != "real"]


@functools.lru_cache(maxsize=4)
def _dangerous(path: str | None) -> list[str]:
    names = (*_ESCALATORS, *_DOWNLOADERS, *_NODE_MANAGERS, *_SYSTEM_MANAGERS)
    return [name for name in names if name in _EVERYWHERE or find_program(name, path)]


def _script(job: Job, home: Home) -> None:
    for adapter in adapters():
        if adapter.program in home.mocks:
            adapter.installing.script_mock(job.pack, home)
    for name, answers in job.installer.mocks.items():
        if answers == "real":
            continue
        for answer in answers:
            home.mocks.add(name).on(*answer.args, stdout=answer.stdout, stderr=answer.stderr, exit=answer.exit)
