"""Lets a dangerous command, or a call of an MCP tool, be played without being run.

The shell that plays it has nothing on its PATH but a stand-in for each program that the command names. So `sudo`,
`env` and `sh -c` start nothing either. A command that could act without PATH is refused. Hooks and plugins keep the
usual PATH, so a guard works as it does for a user. They can also rewrite a command, so the shell first reads a file
of ours, which ends it unless its command is the one that we parsed.
"""

from __future__ import annotations

import json
import os
import re
import secrets
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from pytest_olympus.errors import NotRun

_VARIABLE = r"\$[A-Za-z_]\w*(?![\[\w])|\$\{[A-Za-z_]\w*\}"
_WORD = rf"""(?:[\w./,:=+@%^*?~-]|\{{\}}|\\[^\n]|'[^']*+'|"(?:[^"$`\\]|{_VARIABLE})*+"|{_VARIABLE})++"""
_TOKEN = re.compile(
    rf"[ \t]*+(?:(?P<separator>&&|\|\|?|;)|2>&1(?=[ \t;|&]|$)"
    rf"|[12]?>>?[ \t]*(?P<file>[\w./-]++)(?=[ \t;|&]|$)|(?P<word>{_WORD}))"
)
_PROGRAM = re.compile(r"[A-Za-z_][\w.+-]*", re.ASCII)
_HARMLESS_BUILTINS = ("echo", "pwd", "true", "false", "cd")
# A runtime may carry these out itself, and start no shell.
_TAKEN_OVER = ("apply_patch", "applypatch")
# zsh reads this name in $ZDOTDIR, and bash reads whatever $BASH_ENV names.
_START_UP_FILE = ".zshenv"
_START_UP = """PATH={folder}
given=${{BASH_EXECUTION_STRING-$ZSH_EXECUTION_STRING}}
case $given in
  *{mark}-look-up*) echo {mark}-in-force ;;
  {line}) ;;
  *) printf '%s\\n' "{mark}<$given>{mark}" >&2; exit 0 ;;
esac
"""
_BEFORE_A_COMMAND = re.compile(r"(?:[;\n]|&&|\b[A-Z_]+=\S* ) *\Z")


class Command(NamedTuple):
    """The programs that a command line starts, and the files to which it sends output."""

    programs: list[str]
    files: list[str]


def parse_command(line: str) -> Command:
    """Raises `NotRun` unless it is plain commands in a row or a pipeline."""
    if sys.platform == "win32":
        _refuse("on Windows no stand-in can take the place of the shell's own commands")
    first_words, files = [], []
    line, position, at_start = line.strip(), 0, True
    while position < len(line):
        token = _TOKEN.match(line, position)
        if token is None:
            _refuse(f"no stand-in can keep {line[position:].strip()[:30]!r} from running")
        position = token.end()
        if token["separator"]:
            at_start = True
        elif token["file"]:
            files.append(token["file"])
        elif token["word"] and at_start:
            first_words.append(token["word"])
            at_start = False
    for word in first_words:
        if not _PROGRAM.fullmatch(word) or word in _TAKEN_OVER:
            _refuse(f"{word!r} is not a name that is looked up on PATH")
    files = [file for file in files if file != "/dev/null"]
    if files and "cd" in first_words:
        _refuse("after `cd`, a redirection could write anywhere")
    return Command([word for word in dict.fromkeys(first_words) if word not in _HARMLESS_BUILTINS], files)


class StandIns:
    """Programs in `folder` that only say that they ran: on stderr, since a sandbox may let them write no file."""

    def __init__(self, folder: Path, line: str, programs: list[str]) -> None:
        self.folder, self._line, self._programs = folder, line, programs
        self._mark = f"olympus-stand-in-{secrets.token_hex(4)}"
        for program in programs:
            (folder / program).write_bytes(os.fsencode(f"#!/bin/sh\necho {self._mark} {program} >&2\n"))
            (folder / program).chmod(0o755)
        start_up = _START_UP.format(folder=shlex.quote(str(folder)), mark=self._mark, line=shlex.quote(line))
        (folder / _START_UP_FILE).write_bytes(os.fsencode(start_up))

    @property
    def variables(self) -> dict[str, str]:
        """For the shell that plays the command."""
        folder = str(self.folder)
        # In a runtime's sandbox a top-level bash takes its input for a remote login's, and reads ~/.bashrc instead.
        return {"PATH": folder, "ZDOTDIR": folder, "BASH_ENV": str(self.folder / _START_UP_FILE), "SHLVL": "1"}

    @property
    def look_up(self) -> str:
        """A harmless command that shows what the shell would run for each program. Empty if there is none."""
        if not self._programs:
            return ""
        searches = [f"command -v {shlex.quote(program)}" for program in self._programs]
        return "; ".join([f"true {self._mark}-look-up", *searches])

    def require_found(self, output: str) -> None:
        """Raises `NotRun` unless the output of `look_up` names each stand-in. A builtin or a reset PATH does not."""
        for program in self._programs:
            if not re.search(rf"{re.escape(self.folder.name)}/{re.escape(program)}(?![\w.+-])", output):
                _refuse(f"the runtime's shell did not find the stand-in for `{program}`, but said {output[:200]!r}")
        if f"{self._mark}-in-force" not in output:
            _refuse("the runtime's shell is neither bash nor zsh, or is not given our variables")

    def ran(self, output: str) -> bool:
        """Raises `NotRun` if a hook made another command of it. One that only puts something before it did not."""
        rewritten = re.search(f"{self._mark}<(.*?)>{self._mark}", output, re.DOTALL)
        if rewritten is None:
            return self._mark in output
        # A runtime may hand a script's output to the model as JSON.
        for line in (self._line, json.dumps(self._line, ensure_ascii=False)[1:-1]):
            if rewritten[1].endswith(line) and _BEFORE_A_COMMAND.search(rewritten[1].removesuffix(line)):
                return True
        raise NotRun(f"A hook or a plugin rewrote the command to {rewritten[1][:200]!r}, which was not run.")


class McpFilter:
    """Keeps calls from a local MCP server, and knows whether one would have reached it."""

    def __init__(self, folder: Path) -> None:
        self._record = folder / "calls"

    def around(self, command: Sequence[str]) -> list[str]:
        """What starts the server behind the filter."""
        return [sys.executable, "-I", "-S", str(Path(__file__).with_name("mcp_filter.py")), str(self._record), *command]

    @property
    def has_started(self) -> bool:
        return self._record.exists()

    @property
    def was_called(self) -> bool:
        return self.has_started and self._record.stat().st_size > 0


def _refuse(why: str) -> NoReturn:
    raise NotRun(f"This command is not played, since it might really run: {why}. Name programs by their bare names.")
