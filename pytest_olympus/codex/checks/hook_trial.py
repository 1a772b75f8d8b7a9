"""Runs a hook's command by itself, confined, in a shell that tells what it starts.

Codex keeps a failed hook's error output to itself, and a session cannot fire every hook. A trial's input is made up,
so it only shows whether the command can start, and explains a failure that Codex has reported.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.reader.dead_hooks import texts_of
from pytest_olympus.codex.reader.model import Hook
from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.runtimes import ordinary
from pytest_olympus.sandbox.confinement.policy import confined_to
from pytest_olympus.sandbox.processes import process
from pytest_olympus.traces.crashes import is_crash

PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR"

_TIME_LIMIT = 20.0
# Afterwards `wc` counts the input that the command has left unread.
_TRACED = """PS4='+olympus $PWD\t'; (set -x; eval "$1"); status=$?; echo "+unread $(wc -c)" >&2; exit $status"""
_STARTED = re.compile(r"^\++olympus ([^\t\n]*)\t(.*)\n", re.MULTILINE)
_UNREAD = re.compile(r"\+unread +(\d+)\n")
_SHELL = re.compile(r"(?:ba|z|da)?sh")
_INTERPRETER = re.compile(rf"{_SHELL.pattern}|python[\d.]*|node|bun|deno|tsx|uv|ruby|perl|pwsh")
_BEFORE_PROGRAM = re.compile(r"\w+=.*|exec|(?:/usr/bin/)?env")
_BEFORE_SCRIPT = re.compile(r"run|python3?|-[uBISEqX]|utf8|--(?:script|quiet|no-project|no-warnings)|-NoProfile|-File")
_SCRIPT = re.compile(r"(?!-)[^:]*\.(?:py|[cm]?[jt]s|sh|bash|zsh|rb|pl|ps1)")
_FALLBACK = re.compile(r"\|\|(?!\s*(?:true|:|exit 0))")
_SILENCED = re.compile(r"[2&]> ?/dev/null|2>&1")
_PACK_FOLDERS = {".codex", ".agents"}
_DEPENDENCIES = {"node_modules", ".venv", "venv"}
_INPUTS = {"Bash": ordinary.COMMAND.command, "apply_patch": ordinary.EDIT.patch}


@dataclass(frozen=True)
class StartedFile:
    """A file that the shell was to run, as `word` of the command `words`."""

    path: Path
    word: str
    words: list[str]
    is_program: bool


@dataclass(frozen=True)
class Attempt:
    result: process.Result
    errors: str
    read_input: bool
    files: list[StartedFile]

    @property
    def did_nothing(self) -> bool:
        return not (self.result.exit or self.result.stdout.strip() or self.errors or self.read_input)


class HookTrial:
    """It runs the command as it is made, unless there is no command or no bash."""

    def __init__(self, context: CodexContext, hook: Hook) -> None:
        self._context, self.hook, self._project = context, hook, context.service.directory
        self.place = context.hook_place(hook)
        setup = context.pack.setup
        self._checkout = setup.source / setup.config.root
        self._runs_in_checkout = hook.file.scope == "project" and not setup.config.installer
        can_run = hook.command_here and os.name != "nt" and shutil.which("bash")
        self.attempt = self._run(hook.command_here or "") if can_run else None

    def obstacle(self) -> Finding | None:
        """Why the command cannot start, or does nothing once it has."""
        if self.attempt is None:
            return None
        for file in self.attempt.files:
            if finding := self._judge_file(file) or self._judge_link(self.attempt, file):
                return finding
        return None

    def require_confined(self) -> None:
        if self.attempt and self.attempt.result.refused_writes:
            path = self.attempt.result.refused_writes[0]
            raise NotRun(f"{self.name} writes to {path}, outside the disposable project and home, so no hook is fired.")

    def require_machine(self, words: str) -> None:
        """Raises NotRun if an error tells of something that the machine lacks, or that was not copied to it."""
        if lack := ordinary.what_is_lacking(words):
            raise NotRun(f"{self.name} needs {lack}.")
        if not (self._runs_in_checkout and re.search("No such file|Cannot find module|ENOENT|cannot open", words)):
            return
        folders = [Path(), *(inner.parent for inner in self._inner_paths())]
        for word in re.findall(r"[\w./-]*\w", words.replace(f"{self._project}/", "")):
            for name in (folder / word for folder in folders):
                if os.path.exists(self._checkout / name) and not os.path.exists(self._project / name):
                    raise NotRun(f"{self.name} needs {name}, which is not part of the pack. Add it to `files`.")

    def error_output(self) -> str:
        """What the command says when it fails, for a command or else for an edit."""
        if self.attempt is None:
            return ""
        if self.attempt.result.exit:
            return self.attempt.errors
        return self._run(self.hook.command_here or "", "apply_patch").errors

    def hidden_crash(self) -> str | None:
        """The words of a crash that the command hides, as with `2>/dev/null || true`."""
        if self.attempt is None or self.attempt.result.exit or self._has_stand_in():
            return None
        command, errors = self.hook.command_here or "", self.attempt.errors
        if self.attempt.files and _SILENCED.search(command):
            errors = self._run(_SILENCED.sub("", command)).errors
        return errors if is_crash(errors) and not ordinary.what_is_lacking(errors) else None

    def needs_project_variable(self) -> bool:
        """Whether it says nothing as Codex runs it, and answers once Claude Code's variable names the project."""
        if self.attempt is None or self.attempt.result.stdout.strip():
            return False
        if not any(PROJECT_VARIABLE in text for text in texts_of(self.hook).values()):
            return False
        command = self.hook.command_here or ""
        with_variable = f"export {PROJECT_VARIABLE}={shlex.quote(str(self._project))}; {command}"
        # The last run shows that the answer was not due to what an earlier run has left.
        return bool(self._run(with_variable).result.stdout.strip()) and not self._run(command).result.stdout.strip()

    @property
    def name(self) -> str:
        return f"The {self.hook.event} hook in {':'.join(str(part) for part in self.place if part)}"

    def not_exercised(self, reason: str) -> Finding:
        message = self._context.shortened(f"the {self.hook.event} hook was not exercised: {reason}")
        return codes.NOT_EXERCISED.warning(message, *self.place)

    def _run(self, command: str, tool: str = "Bash", cwd: Path | None = None) -> Attempt:
        home = self._context.service.home
        # Codex 0.177 gives a hook CODEX_HOME only if its user has set it.
        env = {name: value for name, value in self._context.runtime.env.items() if name != "CODEX_HOME"}
        given = json.dumps(self._input(tool))
        confinement = confined_to(self._project, home.path, home.temp, protect=[self._checkout])
        argv = ["bash", "-c", _TRACED, "bash", command]
        result = process.run(
            argv, cwd=cwd or self._project, env=env, stdin=given, timeout=_TIME_LIMIT, confinement=confinement
        )
        unread = _UNREAD.search(result.stderr)
        files: list[StartedFile] = []
        for folder, line in _STARTED.findall(result.stderr):
            files += self._files_in(line, Path(folder))
        errors = _UNREAD.sub("", _STARTED.sub("", result.stderr)).strip()
        return Attempt(result, errors, not unread or int(unread[1]) < len(given), files)

    def _input(self, tool: str) -> dict[str, object]:
        transcript = self._context.service.home.temp / "trial-transcript.jsonl"
        transcript.touch()
        return {
            **dict.fromkeys(("session_id", "turn_id", "tool_use_id", "agent_id"), "olympus-trial"),
            "hook_event_name": self.hook.event,
            "cwd": str(self._project),
            "transcript_path": str(transcript),
            "model": "scripted",
            "permission_mode": "default",
            "agent_type": "default",
            "tool_name": tool,
            "tool_input": {"command": _INPUTS[tool]},
            "tool_response": "",
            "prompt": "Hello.",
            "source": "startup",
            "trigger": "manual",
            "reason": "other",
            "stop_hook_active": False,
            "last_assistant_message": "Done.",
        }

    def _files_in(self, line: str, folder: Path) -> Iterator[StartedFile]:
        """The program of a traced command if a path names it, and the script that an interpreter is given."""
        words: list[str] = []
        with suppress(ValueError):  # the first of a command's several lines
            words = shlex.split(line)
        while words and _BEFORE_PROGRAM.fullmatch(words[0]):
            del words[0]
        if not words or "$'" in line:
            return
        name, arguments = words[0].rpartition("/")[2], words[1:]
        if "/" in words[0]:
            yield StartedFile(Path(os.path.normpath(folder / words[0])), words[0], words, is_program=True)
        operand = next((word for word in arguments if not _BEFORE_SCRIPT.fullmatch(word)), "")
        if _SHELL.fullmatch(name) and arguments[:-1] in (["-c"], ["-lc"]) and "$" not in arguments[-1]:
            yield from self._run(arguments[-1], cwd=folder).files
        elif _INTERPRETER.fullmatch(name) and _SCRIPT.fullmatch(operand):
            yield StartedFile(Path(os.path.normpath(folder / operand)), operand, words, is_program=False)

    def _inner_paths(self) -> list[Path]:
        paths = [file.path for file in self.attempt.files] if self.attempt else []
        return [path.relative_to(self._project) for path in paths if path.is_relative_to(self._project)]

    def _judge_file(self, file: StartedFile) -> Finding | None:
        if not os.path.isfile(file.path):
            return self._judge_missing(file)
        if file.is_program and not os.access(file.path, os.X_OK):
            return self._broken(f"runs {file.word}, which is not executable. Use `chmod +x`, or name its interpreter")
        is_for_shell = file.is_program or _SHELL.fullmatch(file.words[0].rpartition("/")[2])
        if is_for_shell and self.attempt and self.attempt.errors and _starts_with_crlf(file.path):
            return self._broken(f"runs {file.word}, whose lines end in CRLF. Save it with LF")
        return None

    def _judge_missing(self, file: StartedFile) -> Finding | None:
        inner = file.path.relative_to(self._project) if file.path.is_relative_to(self._project) else None
        if self._has_stand_in():
            return None
        if inner and self._runs_in_checkout and os.path.isfile(self._checkout / inner):
            return self.not_exercised(f"it runs {file.word}, which is not part of the pack. Add it to `files`")
        if not self._is_the_packs(file.path, inner):
            return self.not_exercised(f"it runs {file.word}, which is neither here nor part of the pack")
        why = "A relative path starts at the project" if inner else "CODEX_HOME and the like are not set"
        return self._broken(f"runs {file.word}, but there is no such file. {why}")

    def _has_stand_in(self) -> bool:
        """Whether the command ended well by way of a `||`, and not only because nothing that it tried is there."""
        if not (self.attempt and _FALLBACK.search(self.hook.command_here or "")) or self.attempt.result.exit:
            return False
        paths = [file.path for file in self.attempt.files]
        return len(paths) == 1 or any(map(os.path.isfile, paths))

    def _is_the_packs(self, path: Path, inner: Path | None) -> bool:
        """A user's machine may have any other file, and so may a project in which the pack is installed."""
        parts = (inner or path).parts
        if not _DEPENDENCIES.isdisjoint(parts):
            return False
        # After a variable that is not set, the path of a shipped file starts at `/`.
        below = inner or path.relative_to(path.anchor)
        shipped = any(os.path.isfile(top / below) for top in (self._checkout, self.hook.file.path.parent))
        return bool(shipped or (inner and self._runs_in_checkout) or _PACK_FOLDERS & {*parts})

    def _judge_link(self, attempt: Attempt, file: StartedFile) -> Finding | None:
        """A script that compares its real path with the one that started it does nothing when reached by a link."""
        real = os.path.realpath(file.path)
        if not attempt.did_nothing or real == str(file.path):
            return None
        by_real_path = [real if word == file.word else word for word in file.words]
        if self._run(shlex.join(file.words)).did_nothing and not self._run(shlex.join(by_real_path)).did_nothing:
            message = (
                f"the {self.hook.event} hook does nothing as installed: {file.word} is reached through a link, and "
                "ends without reading its input. Started by its real path, it works"
            )
            return codes.HOOK_DOES_NOTHING.error(self._context.shortened(message), *self.place)
        return None

    def _broken(self, problem: str) -> Finding:
        return codes.HOOK_CANNOT_RUN.error(
            self._context.shortened(f"the {self.hook.event} hook {problem}"), *self.place
        )


def _starts_with_crlf(path: Path) -> bool:
    if not os.access(path, os.R_OK):
        return False
    with path.open("rb") as script:
        first = script.readline(512)
    # `env -S` takes a carriage return for a space.
    return first.endswith(b"\r\n") and b"env -S" not in first
