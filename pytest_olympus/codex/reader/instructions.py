"""Finds the instruction file that wins in the Codex home and at the top of the project."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.codex.reader import codes
from pytest_olympus.codex.reader.model import Config, Instructions
from pytest_olympus.codex.reader.places import FOLDER, SCOPES, Places
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import decoded, read_bytes
from pytest_olympus.pack.files import PackFile, Scope

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_DEFAULT_LIMIT = 32 * 1024


def candidates(scope: Scope, config: Config) -> list[str]:
    """Where Codex looks for instructions, in order. The fallback names do not apply in the home."""
    if scope == "home":
        return [f"{FOLDER}/{name}" for name in _NAMES]
    fallbacks = (str(name).strip() for name in config.get("project_doc_fallback_filenames") or [])
    return list(dict.fromkeys([*_NAMES, *filter(None, fallbacks)]))


def read_instructions(places: Places, config: Config, findings: list[Finding]) -> Iterator[Instructions]:
    if stray := places.get("project", f"{FOLDER}/AGENTS.md"):
        message = "in a project, Codex reads AGENTS.md at the top and not in .codex"
        findings.append(codes.FILE_UNREAD.warning(message, stray.name))
    for scope in SCOPES:
        files = filter(None, (places.get(scope, dest) for dest in candidates(scope, config)))
        found = [(file, _content(file, findings)) for file in files]
        # An empty file falls through in the home, but in a project it still wins.
        if scope == "home":
            found = [(file, data) for file, data in found if data.strip()]
        if not found:
            continue
        (winner, data), *losers = found
        for loser, lost in losers:
            if not data.strip() and lost.strip():
                message = f"Codex reads the empty {winner.name} instead of this file. Remove the empty one"
                findings.append(codes.FILE_UNREAD.error(message, loser.name))
            elif lost != data:
                findings.append(codes.FILE_UNREAD.warning(f"Codex reads {winner.name} instead", loser.name))
        if text := _as_sent(winner, data, config, findings).strip():
            yield Instructions(winner, text)


def _content(file: PackFile, findings: list[Finding]) -> bytes:
    try:
        return read_bytes(file.path)
    except InputError as error:
        findings.append(codes.INSTRUCTIONS_CUT.error(error.problem, file.name))
        return b""


def _as_sent(file: PackFile, data: bytes, config: Config, findings: list[Finding]) -> str:
    try:
        decoded(data)
    except InputError as error:
        findings.append(codes.INSTRUCTIONS_CUT.error(error.problem, file.name, error.line))
    limit = config.get("project_doc_max_bytes")
    limit = _DEFAULT_LIMIT if limit is None else limit
    if file.scope == "project" and data[limit:].strip():
        message = f"Codex reads only {limit:,} of its {len(data):,} bytes. Shorten it, or raise `project_doc_max_bytes`"
        findings.append(codes.INSTRUCTIONS_CUT.error(message, file.name, data.count(b"\n", 0, limit) + 1))
        data = data[:limit]
    return data.decode(errors="replace")
