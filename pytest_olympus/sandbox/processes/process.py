"""Owned processes: each is ended with all its descendants, however the check or pytest itself ends."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Self

import psutil

from pytest_olympus.errors import HarnessError, PackFault
from pytest_olympus.sandbox.confinement.launch import Launch
from pytest_olympus.sandbox.confinement.policy import Confinement
from pytest_olympus.sandbox.environment import base_environment
from pytest_olympus.sandbox.processes.keeper import GRACE
from pytest_olympus.sandbox.processes.output import Log, excerpt

if sys.platform == "win32":
    from pytest_olympus.sandbox.platform import JobTree as Tree
else:
    from pytest_olympus.sandbox.processes.tree import KeptTree as Tree

Argv = Sequence[str | os.PathLike[str]]

DEFAULT_TIMEOUT = 60.0
# A filter such as `tee` may still be passing on the last lines when the command exits.
_LAST_WORDS = 0.2
_DRAIN_DEADLINE = 10.0


class CannotStart(PackFault):
    """The program is missing or is not executable."""


@dataclass(frozen=True)
class Result:
    """How a command ended. `exit` is negative after a signal, and never 0 if the command `timed_out`.

    `refused_writes` are the paths that its confinement kept it from changing, where the system tells of them.
    """

    argv: tuple[str, ...]
    exit: int
    stdout: str
    stderr: str
    timed_out: bool = False
    truncated: bool = False
    refused_writes: tuple[str, ...] = ()

    @property
    def returncode(self) -> int:
        """`exit`, under the name that `subprocess` has for it."""
        return self.exit

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    def describe(self) -> str:
        """The command, how it ended and an excerpt of its output, for a message."""
        ending = "did not finish in time" if self.timed_out else f"exited with {self.exit}"
        streams = {"stdout": self.stdout.rstrip(), "stderr": self.stderr.rstrip()}
        shown = [f"--- {name}\n{excerpt(text)}" for name, text in streams.items() if text]
        shown += [f"--- refused: a write to {path}" for path in self.refused_writes[:10]]
        return "\n".join([f"`{shlex.join(self.argv)}` {ending}", *shown])

    def check(self) -> Self:
        """Raise PackFault unless the command succeeded."""
        if self.exit:
            raise PackFault(self.describe())
        return self


class OwnedProcess:
    """Starts `argv`, without a shell, and owns its whole tree until `stop()`, `kill()` or the end of a `with`.

    `env` is the whole environment (default: the allow-list), and its PATH finds the program. Standard input is empty
    and output goes to bounded logs, unless `pipe_stdin` or `pipe_stdout` hand them to the caller as the binary files
    `.stdin` (flush it) and `.stdout` (keep reading it; it ends when the tree does). `terminal` is the child's side of
    a pseudo-terminal, to be its controlling terminal and all three streams; the caller still closes its own copy.
    A `confinement` binds the whole tree, on a system that can enforce it.
    """

    def __init__(
        self,
        argv: Argv,
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        pipe_stdin: bool = False,
        pipe_stdout: bool = False,
        terminal: int | None = None,
        confinement: Confinement | None = None,
    ) -> None:
        self.argv = words_of(argv)
        self.stdin: IO[bytes] | None = None
        self.stdout: IO[bytes] | None = None
        self._logs: dict[str, Log] = {}
        self._ending = threading.Lock()
        cwd = Path(cwd or "").absolute()
        env = {"PYTHONDONTWRITEBYTECODE": "1", **(base_environment() if env is None else env)}
        try:
            command = (_find_program(self.argv[0], cwd, env), *self.argv[1:])
            with ExitStack() as theirs, _launching(confinement) as self._launch:
                stdio = self._connect(theirs, pipe_stdin, pipe_stdout) if terminal is None else [terminal] * 3
                if sys.platform == "win32":
                    self._tree = Tree(command, cwd, env, stdio, terminal is not None)
                else:
                    self._tree = Tree(command, cwd, env, stdio, terminal is not None, self._launch)
        except (OSError, ValueError) as error:
            self._close_pipes()
            raise CannotStart(f"cannot start {self.argv[0]}: {error}") from None
        self.pid = self._tree.pid

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def wait(self, timeout: float) -> int | None:
        """The exit code, or None if it still runs after `timeout` seconds. Descendants may live on."""
        return self._tree.wait(timeout)

    def poll(self) -> int | None:
        return self.wait(0)

    def members(self) -> list[psutil.Process]:
        """The live processes of the tree, detached ones included."""
        return self._tree.members()

    def log(self, stream: str | None = None) -> str:
        """What it has written so far to "stdout", to "stderr", or by default to both."""
        return "".join(log.text() for name, log in self._logs.items() if stream in (None, name))

    def stop(self, grace: float = GRACE) -> Result:
        """Ask the tree to end, and force it after `grace` seconds. Raises HarnessError unless that is confirmed."""
        with self._ending:
            ended = self._tree.end(grace)
            exit_code = self._tree.wait(0)
        if not ended:
            raise HarnessError(f"could not confirm that `{shlex.join(self.argv)}` (pid {self.pid}) has ended")
        for log in self._logs.values():
            log.wait(_DRAIN_DEADLINE)
        self._close_pipes()
        truncated = any(log.truncated for log in self._logs.values())
        exit_code = -1 if exit_code is None else exit_code
        stdout, stderr, refused = self.log("stdout"), self.log("stderr"), tuple(self._launch.refused)
        return Result(self.argv, exit_code, stdout, stderr, truncated=truncated, refused_writes=refused)

    def kill(self) -> Result:
        """End the tree at once, with no chance to clean up."""
        return self.stop(0)

    def finish(self, timeout: float) -> Result:
        """Wait for the exit, then end whatever is left. A passed deadline is in the result, and is not raised."""
        try:
            timed_out = self.wait(timeout) is None
            if not timed_out and "stdout" in self._logs:
                self._logs["stdout"].wait(_LAST_WORDS)
        finally:
            result = self.stop()
        if timed_out:
            return replace(result, exit=result.exit or -1, timed_out=True)
        return result

    def feed(self, data: str | bytes) -> None:
        """Write `data` to the piped standard input and close it, without waiting for the process to read."""
        pipe, self.stdin = self.stdin, None
        assert pipe, "feed() needs pipe_stdin=True"

        def write() -> None:
            with suppress(OSError), pipe:
                pipe.write(data.encode() if isinstance(data, str) else data)

        threading.Thread(target=write, name="olympus-stdin", daemon=True).start()

    def _connect(self, theirs: ExitStack, pipe_stdin: bool, pipe_stdout: bool) -> list[int]:
        if pipe_stdin:
            stdin, ours = os.pipe()
            self.stdin = os.fdopen(ours, "wb")
        else:
            stdin = os.open(os.devnull, os.O_RDONLY)
        theirs.callback(os.close, stdin)
        stdio = [stdin]
        for stream in ("stdout", "stderr"):
            ours, fd = os.pipe()
            theirs.callback(os.close, fd)
            stdio.append(fd)
            if stream == "stdout" and pipe_stdout:
                self.stdout = os.fdopen(ours, "rb")
            else:
                self._logs[stream] = Log(ours)
        return stdio

    def _close_pipes(self) -> None:
        for pipe in filter(None, (self.stdin, self.stdout)):
            with suppress(OSError):
                pipe.close()


def run(
    argv: Argv,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    stdin: str | bytes | None = None,
    confinement: Confinement | None = None,
) -> Result:
    """Run a command to its end or its deadline, then end all that it left behind. Raises CannotStart."""
    process = OwnedProcess(argv, cwd=cwd, env=env, pipe_stdin=stdin is not None, confinement=confinement)
    if stdin is not None:
        process.feed(stdin)
    return process.finish(timeout)


def words_of(argv: Argv) -> tuple[str, ...]:
    if isinstance(argv, str) or not argv:
        raise PackFault(f"a command is a list of words, such as ['git', 'status'], not {argv!r}")
    return tuple(os.fspath(word) for word in argv)


def _launching(confinement: Confinement | None) -> AbstractContextManager[Launch]:
    if confinement is None:
        return nullcontext(Launch())
    from pytest_olympus.sandbox.confinement.system import launching  # here, since FAST confines nothing

    return launching(confinement)


def _find_program(name: str, cwd: Path, env: Mapping[str, str]) -> str:
    if not cwd.is_dir():
        raise OSError(f"its working folder {cwd} does not exist")
    if os.path.dirname(name):
        return shutil.which(str(cwd / name)) or str(cwd / name)
    folders = (os.path.join(cwd, folder) for folder in os.get_exec_path(env))
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return found
    raise OSError("it is not on PATH")
