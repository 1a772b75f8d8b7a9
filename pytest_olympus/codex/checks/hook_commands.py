"""Finds the script that a hook's command starts. Codex hands the command to a shell, in the project's top folder.

No hook is fired: what it does is the pack's own affair, and its exit code cannot tell a refusal from a fault.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.reader.model import Hook
from pytest_olympus.findings import Finding, Place
from pytest_olympus.sandbox.processes import process

_TOP = re.compile(r"(?:\$\(|`)(?:pwd|git rev-parse --show-toplevel(?: 2> ?/dev/null)?(?: \|\| (?:pwd|echo \.))?)[)`]")
_LEADING_COMMENTS = re.compile(r"\A(?:#.*+\s*+)++")
_FIRST_COMMAND = re.compile(r"""(?:[^'"\\;&|<>()\n#]++|(?<=\S)#|\\.|'[^']*+'|"(?:[^"\\]++|\\.)*+")*+""", re.DOTALL)
_RUNS_NO_MORE = re.compile(r"(?:\s*+[\d&]?[<>]++&?\s*+[^\s;&|]++)*+\s*+(?:\|\|\s*+(?:true|:|exit 0))?(?:[\s;&]|#.*+)*+")
_COMPUTED = re.compile(r"\$\(|`|^\$\{?\w+\}?\s")
# In `$'…'` and `${…}` quotes pair up otherwise, so the shell might find a second command in what looks like one.
_OWN_QUOTING = re.compile(r"""\$['\\]|\$\{(?!(?:[^{}'"\\]|\{[^{}'"\\]*+\})*+\})""")
_PREFIX = re.compile(r"\w+=.*|exec|(?:/usr/bin/)?env", re.DOTALL)
_SHELL = re.compile(r"(?:ba|z|da)?sh")
_INTERPRETER = re.compile(rf"{_SHELL.pattern}|python[\d.]*|node|bun|deno|tsx|uv|ruby|perl|pwsh")
_BEFORE_SCRIPT = re.compile(r"run|python3?|-[uBISEq]|--(?:script|quiet|no-project|no-warnings)|-NoProfile|-File")
_SCRIPT = re.compile(r"(?!-)[^:]*\.(?:py|[cm]?[jt]s|sh|bash|zsh|rb|pl|ps1)")
_PACK_FOLDERS = {".codex", ".agents"}
_DEPENDENCIES = {"node_modules", ".venv", "venv"}


def judge_command(context: CodexContext, hook: Hook) -> Iterator[Finding]:
    """Only what is certain is an error. The rest is listed as not exercised."""
    if hook.command_here:
        yield from _Command(context, hook).judge(hook.command_here)


class _Command:
    def __init__(self, context: CodexContext, hook: Hook) -> None:
        self._context, self._hook, self._project = context, hook, context.service.directory
        setup = context.pack.setup
        self._root = setup.source / setup.config.root
        self._runs_in_checkout = hook.file.scope == "project" and not setup.config.installer

    def judge(self, command: str) -> Iterator[Finding]:
        command = _TOP.sub("${PWD}", _LEADING_COMMENTS.sub("", command.strip()))
        first = found[0] if (found := _FIRST_COMMAND.match(command)) else ""
        rest = command[len(first) :]
        is_alone = _RUNS_NO_MORE.fullmatch(rest)
        # After `||` may come what stands in for a missing script, and at `(` or a quote the last word is not whole.
        words = self._expanded(first) if is_alone or not re.search(r"""\|\||^[('"]""", rest) else []
        findings = list(self._judge_words(*words)) if words else []
        yield from (each for each in findings if is_alone or not each.warning)
        if not (words and is_alone):
            yield self._unjudged("has a command that only a run could follow to its end")

    def _expanded(self, first: str) -> list[str]:
        """The shell itself expands quotes, `~` and variables, and runs nothing but `printf`."""
        if os.name == "nt" or _COMPUTED.search(first) or _OWN_QUOTING.search(first) or "\0" in first:
            return []
        # With no IFS, a space in the disposable folders' paths splits no word.
        script = f"IFS=; printf '%s\\0' {first}"
        # Codex 0.177 gives a hook CODEX_HOME only if its user has set it.
        env = {name: value for name, value in self._context.service.home.env.items() if name != "CODEX_HOME"}
        result = process.run(["sh"], cwd=self._project, env=env, stdin=script)
        words = result.stdout.split("\0")[:-1]
        assigned = {word.partition("=")[0] for word in takewhile(_PREFIX.fullmatch, words)}
        left_to_expand = {name for word in words for name in re.findall(r"\$\{?(\w+)", word)}
        return [] if result.exit or assigned & left_to_expand else list(dropwhile(_PREFIX.fullmatch, words))

    def _judge_words(self, program: str, *arguments: str) -> Iterator[Finding]:
        name = program.rpartition("/")[2]
        if "/" in program:
            yield from self._judge_file(program, is_program=True)
        elif not shutil.which(program, path=self._context.service.home.env["PATH"]):
            yield self._unjudged(f"runs {program!r}, which is not on PATH here")
        operand = next(dropwhile(_BEFORE_SCRIPT.fullmatch, arguments), "")
        if _SHELL.fullmatch(name) and operand in ("-c", "-lc") and arguments[-2:-1] == (operand,):
            yield from self.judge(arguments[-1])
        elif _INTERPRETER.fullmatch(name) and _SCRIPT.fullmatch(operand):
            yield from self._judge_file(operand, is_program=False)
        elif _INTERPRETER.fullmatch(name) or any(map(_SCRIPT.fullmatch, arguments)):
            yield self._unjudged(f"leaves it to {name} which script runs")

    def _judge_file(self, word: str, *, is_program: bool) -> Iterator[Finding]:
        path = Path(os.path.normpath(self._project / word))
        inner = path.relative_to(self._project) if path.is_relative_to(self._project) else None
        # Only the pack's files have been copied from the checkout.
        if inner and self._runs_in_checkout and not os.path.exists(path):
            path = self._root / inner
        if not os.path.isfile(path):
            if self._is_the_packs(path, inner):
                why = "A relative path starts at the project" if inner else "CODEX_HOME and the like are not set"
                yield self._broken(f"runs {word}, but there is no such file. {why}")
            else:
                yield self._unjudged(f"runs {word}, which is neither here nor part of the pack")
        elif is_program and not os.access(path, os.X_OK):
            yield self._broken(f"runs {word}, which is not executable. Use `chmod +x`, or name its interpreter")
        elif is_program and _has_crlf_shebang(path):
            yield self._broken(f"runs {word}, whose #! line ends in CRLF. Save it with LF")

    def _is_the_packs(self, path: Path, inner: Path | None) -> bool:
        """A user's machine may have any other file, and so may a project in which the pack is installed."""
        parts = (inner or path).parts
        if not _DEPENDENCIES.isdisjoint(parts):
            return False
        # After a variable that is not set, the path of a shipped file starts at `/`.
        below = inner or path.relative_to(path.anchor)
        shipped = any(os.path.isfile(top / below) for top in (self._root, self._hook.file.path.parent))
        return bool(shipped or (inner and self._runs_in_checkout) or _PACK_FOLDERS & {*parts})

    def _broken(self, problem: str) -> Finding:
        message = self._context.shortened(f"the {self._hook.event} hook {problem}")
        return codes.HOOK_CANNOT_RUN.error(message, *self._place)

    def _unjudged(self, reason: str) -> Finding:
        message = self._context.shortened(f"the {self._hook.event} hook was not exercised: it {reason}")
        return codes.NOT_EXERCISED.warning(message, *self._place)

    @property
    def _place(self) -> Place:
        return self._context.hook_place(self._hook)


def _has_crlf_shebang(path: Path) -> bool:
    if not os.access(path, os.R_OK):
        return False
    with path.open("rb") as script:
        first = script.readline(512)
    # `env -S` takes a carriage return for a space.
    return first.startswith(b"#!") and first.endswith(b"\r\n") and b"env -S" not in first
