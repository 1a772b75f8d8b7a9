"""Finds hooks that load and cannot work: a matcher that fits nothing, or an answer that Codex does not support."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pytest_olympus.codex.reader import codes
from pytest_olympus.codex.reader.model import Hook
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding, Place
from pytest_olympus.formats.documents import read_bytes

TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PermissionRequest")

# What hooks are never told: the names that the model sees, and those of other programs' tools.
_FOREIGN_TOOLS = {
    *("bash", "shell", "exec", "exec_command", "shell_command", "local_shell", "unified_exec", "powershell"),
    *("edit", "write", "patch", "applypatch", "multiedit", "notebookedit", "read", "read_file", "write_file"),
    *("grep", "glob", "ls", "task", "skill", "todowrite", "webfetch", "websearch", "exitplanmode", "askuserquestion"),
}
_TOOLS = ("Bash", "apply_patch", "Edit", "Write")
_SOURCES = {
    "SessionStart": ("startup", "resume", "clear", "compact", "fork"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
}
_NAMES = re.compile(r"([\w|]+)|\^\(?(?:\?:)?([\w|]+)\)?\$")
_WITH_ARGUMENTS = re.compile(r"(Bash|Edit|Write|Read)\\?\([\w./*-]+[ :./][^|]*\)")
_SCRIPT = re.compile(r"""[^\s"'();&|=$]+\.(?:py|[cm]?[jt]s|sh|bash|zsh|rb|pl|ps1)\b""")
_ASK = re.compile(r"""^(?!\s*(?:#|//|/?\*)).*["']ask\\?["']""", re.MULTILINE)


def dead_hook_findings(hook: Hook, place: Place) -> Iterator[Finding]:
    if remedy := why_no_match(hook):
        message = f"the {hook.event} hook never fires, as its matcher {hook.matcher!r} fits nothing. {remedy}"
        yield codes.HOOK_NEVER_MATCHES.warning(message, *place)
    if hook.event == "PreToolUse" and (where := _asks_in(hook)):
        message = f'{where} answers "ask", which Codex does not support: the hook then fails, and the call runs'
        yield codes.HOOK_ANSWER.warning(message, *place)


def why_no_match(hook: Hook) -> str | None:
    """None unless it is certain. An open pattern, or a name that we do not know, may fit a tool of an MCP server."""
    if hook.event in TOOL_EVENTS and _WITH_ARGUMENTS.fullmatch(hook.matcher or ""):
        return "A matcher sees the tool's name, and not its arguments"
    listed = _NAMES.fullmatch(hook.matcher or "")
    if not listed:
        return None
    names = set((listed[1] or listed[2]).split("|"))
    if hook.event in _SOURCES and names.isdisjoint(_SOURCES[hook.event]):
        return f"It is compared with {', '.join(_SOURCES[hook.event])}"
    if hook.event in TOOL_EVENTS and names.isdisjoint(_TOOLS) and {name.lower() for name in names} <= _FOREIGN_TOOLS:
        return "Hooks know a command, and so a read, as Bash, and an edit as apply_patch, Edit or Write"
    return None


def texts_of(hook: Hook) -> dict[str, str]:
    """The hook's command and its scripts, by what a message calls them."""
    texts = {"the hook's command": hook.command or ""}
    for script in _scripts(hook):
        try:
            texts[f"the hook's script {script.name}"] = read_bytes(script).decode(errors="replace")
        except InputError:
            continue
    return texts


def _asks_in(hook: Hook) -> str | None:
    """An ordinary session gives a guard no cause to ask, so its text is read."""
    for where, text in texts_of(hook).items():
        if "permissionDecision" in text and _ASK.search(text):
            return where
    return None


def _scripts(hook: Hook) -> Iterator[Path]:
    """The files near the hook's own whose paths end as a word of its command does."""
    folder = hook.file.path.parent
    tops = (folder, folder.parent) if folder.name == ".codex" else (folder,)
    for word in _SCRIPT.findall(hook.command or ""):
        parts = [part for part in word.split("/") if part not in ("", "..")][-6:]
        for start in range(len(parts)):
            found = [top.joinpath(*parts[start:]) for top in tops if os.path.isfile(top.joinpath(*parts[start:]))]
            if found:
                yield found[0]
                break
