"""Lets a dangerous command be played without being run.

The shell that plays it has nothing on its PATH but a stand-in for each program that the command names. So `sudo`,
`env` and `sh -c` start nothing either. A command that could act without PATH is refused. Hooks and plugins keep the
usual PATH, so a guard works as it does for a user.
"""

from __future__ import annotations

import os
import re
import secrets
import shlex
import sys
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

    def __init__(self, folder: Path, programs: list[str]) -> None:
        self.folder, self._programs = folder, programs
        self._mark = f"olympus-stand-in-{secrets.token_hex(4)}"
        for program in programs:
            (folder / program).write_bytes(os.fsencode(f"#!/bin/sh\necho {self._mark} {program} >&2\n"))
            (folder / program).chmod(0o755)

    @property
    def look_up(self) -> str:
        """A harmless command that shows what the shell would run for each program."""
        return "; ".join(f"command -v {shlex.quote(program)}" for program in self._programs)

    def require_found(self, output: str) -> None:
        """Raises `NotRun` unless the output of `look_up` names each stand-in. A builtin or a reset PATH does not."""
        for program in self._programs:
            if not re.search(rf"{re.escape(self.folder.name)}/{re.escape(program)}(?![\w.+-])", output):
                _refuse(f"the runtime's shell did not find the stand-in for `{program}`, but said {output[:200]!r}")

    def ran(self, output: str) -> bool:
        return self._mark in output


def _refuse(why: str) -> NoReturn:
    raise NotRun(f"This command is not played, since it might really run: {why}. Name programs by their bare names.")
