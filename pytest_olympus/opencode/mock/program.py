"""A mock `opencode` that answers from what is really installed, and can play the real one's faults."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from pytest_olympus.opencode import versions
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.mocks import Call, Reply

_AGENTS = ("debug", "agents")


@dataclass
class _Fault:
    args: tuple[str, ...]
    times: int | None
    spoil: Callable[[Reply, Call], Reply]


class MockOpenCode:
    """Answers `--version`, `models`, `debug paths|config|agents` and `plugin list` on the PATH of `home`.

    `models` lists those that the installed files name, and those in `.catalogue`. Each fault applies to the calls
    that begin with `args`, the first `times` of them or else all.
    """

    def __init__(self, home: Home, version: str = versions.TESTED) -> None:
        self.version = version
        self.release = versions.TESTED
        """The release whose commands it has, and as which it reads the files. `version` is only what it claims."""
        self.catalogue: list[str] = []
        self._home = home
        self._faults: list[_Fault] = []
        self._mock = home.mocks.add("opencode").respond(using=self._answer)
        self.path = self._mock.path

    @property
    def calls(self) -> list[Call]:
        return self._mock.calls

    def on(self, *args: str, stdout: str | bytes = "", stderr: str | bytes = "", exit: int = 0) -> Self:
        """Script another call, or replace an answer."""
        self._mock.on(*args, stdout=stdout, stderr=stderr, exit=exit)
        return self

    def empty_roster(self, times: int | None = 1) -> Self:
        """List no agents, as OpenCode 2.1.2 does until a project's plugins are active."""
        return self._play(_AGENTS, times, lambda *_: Reply("[]\n"))

    def fail(self, *args: str, exit: int = 1, times: int | None = None) -> Self:
        return self._play(args, times, lambda *_: Reply(stderr="Error: the request failed\n", exit=exit))

    def cut_output(self, *args: str, times: int | None = None) -> Self:
        """Stop halfway and exit with 0, as OpenCode 2.2.5 sometimes does with a long answer to a pipe."""
        return self._play(args, times, lambda reply, _: replace(reply, stdout=reply.stdout[: len(reply.stdout) // 2]))

    def garble(self, *args: str, times: int | None = None) -> Self:
        """Print text that is not JSON, and exit with 0."""
        return self._play(args, times, lambda *_: Reply("Waiting for the background service...\n"))

    def side_effect(self, *args: str, writes: str, times: int | None = None) -> Self:
        """Leave the file `writes` in the caller's folder, as a plugin or MCP server may when a project is loaded."""

        def write(reply: Reply, call: Call) -> Reply:
            write_file(call.cwd, writes, "left by a plugin\n")
            return reply

        return self._play(args, times, write)

    def _play(self, args: tuple[str, ...], times: int | None, spoil: Callable[[Reply, Call], Reply]) -> Self:
        self._faults.append(_Fault(args, times, spoil))
        return self

    def _answer(self, call: Call, env: Mapping[str, str]) -> Reply | None:
        from pytest_olympus.opencode.mock.answers import answer

        # A caller that was given no home, or that inherited the user's, still must not be shown the user's config.
        if all(env.get(name) in (None, os.environ.get(name)) for name in ("HOME", "USERPROFILE")):
            env = self._home.env
        words = tuple(word for word in call.argv if word != "--standalone")
        text = answer(words, call.cwd, env, self.version, self.release, self.catalogue)
        if text is None:
            return None
        reply = Reply(text)
        for fault in self._faults:
            if fault.times != 0 and words[: len(fault.args)] == fault.args:
                fault.times = fault.times and fault.times - 1
                reply = fault.spoil(reply, call)
        return reply
