"""Reads hooks from hooks.json and from the `hooks` table of config.toml."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from pytest_olympus.codex.reader import codes
from pytest_olympus.codex.reader.dead_hooks import dead_hook_findings
from pytest_olympus.codex.reader.document import Document, read_json
from pytest_olympus.codex.reader.model import Config, Hook
from pytest_olympus.codex.reader.places import HOOKS, SCOPES, Places
from pytest_olympus.codex.reader.shape import (
    WINDOWS_COMMAND_KEYS,
    config_faults,
    config_shape,
    faults,
    hook_groups,
)
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.pack.files import PackFile

_WITHOUT_MATCHER = ("UserPromptSubmit", "Stop", "Interrupt")
# Codex's regular expressions have no look-around and no back-references.
_UNSUPPORTED = re.compile(r"(?<!\\)(\(\?<?[=!]|\\[1-9])")


def read_hooks(places: Places, config: Config, findings: list[Finding]) -> tuple[Hook, ...]:
    files = filter(None, (places.get(scope, HOOKS) for scope in SCOPES))
    documents = [*filter(None, (_hooks_file(file, findings) for file in files)), *config.documents]
    return tuple(hook for document in documents for hook in hooks_in(document, findings))


def _hooks_file(file: PackFile, findings: list[Finding]) -> Document | None:
    try:
        document = read_json(file)
    except InputError as error:
        findings.append(codes.HOOK_DROPPED.error(error.problem, file.name, error.line))
        return None
    refused = list(faults(document.data, {"description": "text", "hooks": "table", "*": "nothing"}, ()))
    if not refused:
        refused = list(config_faults({"hooks": document.data.get("hooks", {})}))
    for fault in refused:
        findings.append(codes.HOOK_DROPPED.error(f"{fault} No hook of this file loads.", *document.place(*fault.keys)))
    return None if refused else document


def hooks_in(document: Document, findings: list[Finding]) -> Iterator[Hook]:
    def drop(problem: str, *keys: str | int) -> None:
        findings.append(codes.HOOK_DROPPED.error(problem, *document.place(*keys)))

    table, events = document.data.get("hooks", {}), config_shape()["hooks"]
    for event in table:
        if event not in events:
            drop(f"Codex has no event {event[:80]!r}.{did_you_mean(event[:80], events)}", "hooks", event)
    for keys, group in hook_groups(table):
        event, matcher = str(keys[1]), group.get("matcher")
        if "hooks" not in group:
            drop("an event's entry must put its handlers in a `hooks` list", *keys)
        if matcher and event not in _WITHOUT_MATCHER and not _is_pattern(str(matcher)):
            drop("the matcher is not a regular expression that Codex can read", *keys, "matcher")
            continue
        for index, handler in enumerate(group.get("hooks") or []):
            command = str(handler["command"]) if handler["type"] == "command" else None
            on_windows = _windows_command(handler)
            if handler["type"] in ("prompt", "agent"):
                drop(f"Codex 0.177 does not run hooks of the type {handler['type']!r}", *keys, "hooks", index)
            elif command is not None and not (command + (on_windows or "")).strip():
                drop("the hook's command is empty", *keys, "hooks", index)
            else:
                line = document.place(*keys, "hooks", index)[1]
                hook = Hook(event, matcher, command, document.file, line, on_windows)
                findings.extend(dead_hook_findings(hook, (document.file.name, line)))
                yield hook


def _windows_command(handler: Mapping[str, object]) -> str | None:
    for key in WINDOWS_COMMAND_KEYS:
        if handler["type"] == "command" and handler.get(key) is not None:
            return str(handler[key])
    return None


def _is_pattern(matcher: str) -> bool:
    """Python's syntax stands in for Rust's, less what only Rust has. RUNTIME asks Codex itself."""
    try:
        re.compile(re.sub(r"\\[pP](\{[^}]*\}|.)|\\z|^\*$", "x", matcher).replace("(?<", "(?P<"))
    except (re.error, RecursionError, OverflowError):
        return False
    return not _UNSUPPORTED.search(matcher)
