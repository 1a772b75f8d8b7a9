"""Tells whether an MCP server that did not start is the pack's fault, or lacks something on this machine."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.pack.codes import MCP_COMMAND
from pytest_olympus.pack.programs import is_command_line
from pytest_olympus.runtimes.steps import DEADLINE

STARTUP_LIMIT = DEADLINE * 0.75
"""Seconds that a driver allows a server to start in. The pack's own limit was not chosen for a busy host."""

_SCRIPT = re.compile(r"(?!-)[^=\n]*\.(?:py|[cm]?[jt]s|sh|bash|rb|pl|ps1)")
_DEPENDENCY_FOLDERS = {"node_modules", ".venv", "venv"}


def require_machine(
    name: str, command: Sequence[str], variables: Iterable[str], env: Mapping[str, str], cwd: Path
) -> None:
    """Call it once the server `name` has failed. Raises NotRun, with the remedy, if that need not be the pack's fault.

    `command` is empty for a remote server, and `variables` are those that its settings ask for. `env` is the
    runtime's environment, and `cwd` is where the server starts.
    """
    if command and _holds_arguments(command[0], cwd):
        return
    absent = [cwd / word for word in _files_in(command) if not os.path.exists(cwd / word)]
    if any(_is_the_packs(path, cwd, Path(env["HOME"])) for path in absent):
        return
    if lacking := _missing_program(command, env, cwd):
        raise NotRun(f"The MCP server {name!r} needs {lacking}, which is not on PATH. Install it.")
    if absent:
        raise NotRun(f"The MCP server {name!r} needs {absent[0]}, which is not part of the pack. Install it.")
    if withheld := sorted({variable for variable in variables if variable not in env}):
        raise NotRun(
            f"The MCP server {name!r} needs {', '.join(withheld)}, and a runtime gets none of your variables. "
            f"Give a stand-in value in olympus.yaml: `mcp_env: {{{withheld[0]}: stand-in}}`."
        )


def why_not_started(program: str, cwd: Path, runtimes_words: str) -> str:
    """Of a command line in the place of a program, a runtime says only that there is no such file."""
    if _holds_arguments(program, cwd):
        return f"its arguments are taken as part of the program's name. {MCP_COMMAND.fix}"
    return runtimes_words


def _holds_arguments(program: str, cwd: Path) -> bool:
    words = program.split()
    if len(words) < 2 or os.path.exists(cwd / program):
        return False
    return is_command_line(program) or os.path.isfile(cwd / words[0])


def _files_in(command: Sequence[str]) -> list[str]:
    """The program, if it is given by its path, and the first script among the arguments."""
    programs = [word for word in command[:1] if _is_path(word)]
    scripts = [word for word in command[1:] if _SCRIPT.fullmatch(word) and "://" not in word]
    # After a shell's `-c`, a word with a space is a command line, and not the name of a file.
    if "-c" in command or "-lc" in command:
        scripts = [word for word in scripts if " " not in word]
    return programs + scripts[:1]


def _is_path(word: str) -> bool:
    return "/" in word or os.sep in word


def _is_the_packs(path: Path, cwd: Path, home: Path) -> bool:
    """Whether an install of the pack should have put the file there."""
    path = Path(os.path.normpath(path))
    for top in (cwd, home):
        if path.is_relative_to(top):
            return _DEPENDENCY_FOLDERS.isdisjoint(path.relative_to(top).parts)
    return False


def _missing_program(command: Sequence[str], env: Mapping[str, str], cwd: Path) -> str | None:
    """The program that the command starts, or the interpreter in its `#!` line, if the machine lacks it."""
    if not command:
        return None
    program = _interpreter_of(cwd / command[0]) if _is_path(command[0]) else command[0]
    if program and not shutil.which(program, path=env["PATH"]):
        return program
    return None


def _interpreter_of(script: Path) -> str | None:
    if not (os.path.isfile(script) and os.access(script, os.R_OK)):
        return None
    with script.open("rb") as stream:
        first_line = stream.readline(512)
    if not first_line.startswith(b"#!"):
        return None
    for word in os.fsdecode(first_line[2:]).split():
        if Path(word).name != "env" and not word.startswith("-") and "=" not in word:
            return word
    return None
