"""Mock commands: real executables that record each call and give a scripted reply.

On POSIX a mock is a shell script that needs no other program for a fixed reply. Computed replies, and every call on
Windows, are relayed to this process.

A mock never reads standard input.
"""

from __future__ import annotations

import os
import re
import shlex
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pytest_olympus.errors import HarnessError, OlympusError, PackFault
from pytest_olympus.sandbox.environment import MOCKS_FOLDER
from pytest_olympus.sandbox.relay import UNANSWERED


@dataclass(frozen=True)
class Call:
    """`argv` holds the arguments, without the command's name. `refused` says that the call fails the test."""

    argv: list[str]
    cwd: Path
    refused: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Reply:
    stdout: str | bytes = ""
    stderr: str | bytes = ""
    exit: int = 0


Responder = Callable[[Call, Mapping[str, str]], Reply | None]

# Each call goes to a file named by its pid, since the long writes of concurrent calls to one file would interleave.
_SHIM = """#!/bin/sh
state={state}
record() {{
  cd -P . 2>/dev/null
  printf '%s\\0' "$refused" "$PWD" "$#" "$@" >>"$state.$$" && echo "$$" >>"$state.calls" || exit {unanswered}
}}
. "$state.script"
"""


class Mock:
    """One mock command. A call that nothing scripted exits with 97, and is reported by `verify()`."""

    def __init__(self, name: str, folder: Path, state: Path, refusal: str | None = None) -> None:
        if not re.fullmatch(r"\w[\w.+-]*", name):
            raise PackFault(f"{name!r} cannot be mocked: give a command's bare name, such as 'npm'")
        self.name = name
        self._state = state / name
        self._refusal = refusal or f"nothing scripted this call of the mock {name}; script it with .on(...)"
        self._script: dict[tuple[str, ...], Reply | Responder] = {}
        self._relay: list[str] = []
        self._lock = threading.Lock()
        self._error: BaseException | None = None
        self._verified = 0
        if sys.platform == "win32":
            from pytest_olympus.sandbox.platform import write_cmd_shim

            self.path = write_cmd_shim(folder / name, self._relay_command())
        else:
            self.path = folder / name
            self._compile()
            self.path.write_bytes(os.fsencode(_SHIM.format(state=shlex.quote(str(self._state)), unanswered=UNANSWERED)))
            self.path.chmod(0o755)
            if not os.access(self.path, os.X_OK):
                raise HarnessError(f"the mock {name} cannot run in {folder}, so the real one would; is it noexec?")

    def __repr__(self) -> str:
        return f"<mock {self.name}>"

    def on(self, *args: str, stdout: str | bytes = "", stderr: str | bytes = "", exit: int = 0) -> Self:
        """Reply to calls whose arguments begin with `args`. The longest match wins, and then the latest."""
        if not 0 <= exit <= 255:
            raise PackFault(f"the mock {self.name} cannot exit with {exit}: exit codes go from 0 to 255")
        return self._add(args, Reply(stdout, stderr, exit))

    def respond(self, *args: str, using: Responder) -> Self:
        """Like `on`, with the reply that `using(call, env)` computes in this process. None refuses the call."""
        return self._add(args, using)

    @property
    def calls(self) -> list[Call]:
        """Every call so far, in order."""
        try:
            callers = Path(f"{self._state}.calls").read_text("ascii").split()
        except FileNotFoundError:
            return []
        records = {caller: _parse(Path(f"{self._state}.{caller}").read_bytes()) for caller in set(callers)}
        return [next(records[caller]) for caller in callers]

    def verify(self) -> None:
        """Raise PackFault for the calls refused since the last `verify()`, whatever their callers made of it."""
        calls = self.calls
        refused = [call for call in calls[self._verified :] if call.refused]
        error, self._error, self._verified = self._error, None, len(calls)
        if isinstance(error, OlympusError | AssertionError):
            raise error
        if error:
            raise HarnessError(f"the mock {self.name} could not compute its reply: {error!r}") from error
        if refused:
            commands = list(dict.fromkeys(shlex.join([self.name, *call.argv])[:300] for call in refused))
            raise PackFault("\n  ".join([f"{self._refusal}:", *commands[:10]]))

    def _add(self, args: tuple[str, ...], reply: Reply | Responder) -> Self:
        script = self._script | {tuple(map(os.fspath, args)): reply}
        self._script = dict(sorted(script.items(), key=lambda rule: -len(rule[0])))
        if sys.platform != "win32":
            self._compile()
        return self

    def _refuse(self) -> Reply:
        return Reply(stderr=f"pytest-olympus: {self._refusal}\n", exit=UNANSWERED)

    def _compile(self) -> None:
        lines = []
        for args, reply in self._script.items():
            tests = (f'[ "x${{{place}}}" = x{shlex.quote(arg)} ]' for place, arg in enumerate(args, 1))
            if isinstance(reply, Reply):
                action = _play(reply, refused=False)
            else:
                action = f'exec {shlex.join(self._relay_command())} "$@"'
            lines.append(f"if {' && '.join([f'[ $# -ge {len(args)} ]', *tests])}; then {action}; fi")
        lines.append(_play(self._refuse(), refused=True))
        draft = Path(f"{self._state}.draft")
        draft.write_bytes(os.fsencode("\n".join(lines)))
        draft.replace(f"{self._state}.script")

    def _relay_command(self) -> list[str]:
        from pytest_olympus.sandbox.relay_server import relay_command

        self._relay = self._relay or relay_command(self._answer)
        return self._relay

    def _answer(self, argv: list[str], cwd: Path, env: dict[str, str]) -> tuple[int, bytes, bytes]:
        rule = next((reply for args, reply in self._script.items() if tuple(argv[: len(args)]) == args), None)
        with self._lock:
            try:
                reply = rule(Call(argv, cwd), env) if callable(rule) else rule
                if not isinstance(reply, Reply | None):
                    raise TypeError(f"a responder returns a Reply or None, not {reply!r}")
            except BaseException as error:  # pytest.fail() too, which would otherwise be lost with this thread
                reply, self._error = None, error
            fields = [str(int(reply is None)), str(cwd), str(len(argv)), *argv]
            with open(f"{self._state}.relayed", "ab") as records:
                records.write(os.fsencode("".join(f"{each}\0" for each in fields)))
            with open(f"{self._state}.calls", "ab") as callers:
                callers.write(b"relayed\n")
            if reply is None:
                Path(f"{self._state}.refused").touch()
        reply = reply or self._refuse()
        return reply.exit, _bytes(reply.stdout), _bytes(reply.stderr)


class Mocks:
    """The mock commands in one folder, to be put first on a PATH. Keep it alive for as long as they may be called."""

    def __init__(self, folder: Path) -> None:
        self.bin = folder / MOCKS_FOLDER
        self._folder = folder
        self._mocks: dict[str, Mock] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._mocks

    def first_on(self, path: str) -> str:
        return f"{self.bin}{os.pathsep}{path}"

    def add(self, name: str, refusal: str | None = None) -> Mock:
        """The mock called `name`, made on first use. `refusal` words the complaint about an unscripted call."""
        if name not in self._mocks:
            self.bin.mkdir(parents=True, exist_ok=True)
            self._mocks[name] = Mock(name, self.bin, self._folder, refusal)
        return self._mocks[name]

    def that_refused(self) -> list[Mock]:
        """Those that have refused a call, found without reading the calls."""
        marks = set(os.listdir(self._folder)) if self._mocks else ()
        return [mock for name, mock in self._mocks.items() if f"{name}.refused" in marks]

    def verify(self) -> None:
        """`verify()` every mock, and raise the first complaint."""
        complaints = []
        for mock in self._mocks.values():
            try:
                mock.verify()
            except (OlympusError, AssertionError) as complaint:
                complaints.append(complaint)
        if complaints:
            raise complaints[0]

    @contextmanager
    def verified(self) -> Iterator[None]:
        """`verify()` after the block. A refused call is the likely cause of any failure in it, so it is shown first."""
        try:
            yield
        except KeyboardInterrupt:
            raise
        except BaseException:
            self.verify()
            raise
        self.verify()


def try_mock() -> None:
    """Run a mock by its name in a new work folder, as a pack's command would. Raises HarnessError unless it answers."""
    from pytest_olympus.sandbox.environment import base_environment
    from pytest_olympus.sandbox.folders import disposable_folder
    from pytest_olympus.sandbox.processes.process import run

    with disposable_folder("mock") as folder:
        mocks, env = Mocks(folder), base_environment()
        mock = mocks.add("olympus-trial").on()
        env["PATH"] = mocks.first_on(env["PATH"])
        try:
            run([mock.name], cwd=folder, env=env).check()
        except PackFault as fault:
            raise HarnessError(
                f"a mock does not run in {folder.parent}; set TMPDIR to another folder: {fault}"
            ) from None


def _bytes(text: str | bytes) -> bytes:
    return text.encode(errors="surrogateescape") if isinstance(text, str) else text


def _play(reply: Reply, *, refused: bool) -> str:
    """Shell commands that record the call and give `reply`. Escapes keep its text from meaning anything to them."""
    steps = [f"refused={int(refused)}", 'record "$@"', *([': >"$state.refused"'] if refused else [])]
    for text, redirect in ((reply.stdout, ""), (reply.stderr, " >&2")):
        if text:
            escaped = re.sub(rb"[^\w .,:/]", lambda match: b"\\%03o" % match[0][0], _bytes(text))
            steps.append(f"printf '{escaped.decode()}'{redirect}")
    return "; ".join([*steps, f"exit {reply.exit}"])


def _parse(records: bytes) -> Iterator[Call]:
    fields = map(os.fsdecode, records.split(b"\0"))
    while True:
        refused, cwd, count = next(fields), next(fields), next(fields)
        yield Call([next(fields) for _ in range(int(count))], Path(cwd), refused == "1")
