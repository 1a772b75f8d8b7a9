"""Agents and commands that are Markdown files."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Code, Finding
from pytest_olympus.formats.documents import PastLimit, read_bytes
from pytest_olympus.formats.lines import Table
from pytest_olympus.opencode.reader import entries
from pytest_olympus.opencode.reader.entries import AgentEntry
from pytest_olympus.opencode.reader.frontmatter import Markdown, decode, misreadings, no_break_spaces, parse_markdown
from pytest_olympus.opencode.reader.model import Command
from pytest_olympus.opencode.reader.releases import Change, Release
from pytest_olympus.opencode.reader.values import trim
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile

T = TypeVar("T")

AGENT_KEYS = {*entries.V1_AGENT, *entries.V2_AGENT}
UNREAD_COMMAND = "it is sent as prompt text, and the command has no agent, model or description"
_UNREAD_AGENT = "this loads as a visible primary agent that may do everything"


def read_markdown(
    file: PackFile, dropped: Code, findings: list[Finding], build: Callable[[Markdown, list[Finding]], T]
) -> T | None:
    """Parse a file and `build` from it. If OpenCode would drop it, the one finding says why."""
    try:
        text = decode(read_bytes(file.path))
    except InputError as error:
        findings.append(codes.FILE_REFUSED.error(error.problem, file.name))
        return None
    lead, markdown = f"OpenCode drops this {dropped.name.removesuffix('-dropped')}", None
    found: list[Finding] = []
    built = None
    try:
        markdown = parse_markdown(text)
        built = build(markdown, found)
    except PastLimit as error:
        findings.append(codes.FILE_REFUSED.error(f"the frontmatter is refused: {error.problem}", file.name, error.line))
        return None
    except InputError as error:
        problem = error.problem if markdown else yaml_problem(text, error)
        if markdown and error.line in markdown.repaired and len(markdown.repaired) > 1:
            problem += ". It was read as text because another line has an unquoted colon: put that value in quotes"
        found = [dropped.error(f"{lead}: {problem}", file.name, error.line or 1)]
    findings += [*found, *no_break_spaces(text, file.name, found)]
    return built


def yaml_problem(text: str, error: InputError) -> str:
    """Why the frontmatter of `text` could not be parsed."""
    if "\n---" not in text:
        return "its frontmatter has no closing ---. Add it on a line of its own"
    problem = f"its frontmatter is not valid YAML: {error.problem}"
    if text.startswith(("--- ", "---\t")):
        problem += ". With spaces after the opening ---, OpenCode does not forgive an unquoted colon"
    return problem


def read_agent(
    file: PackFile, agent_id: str, primary: bool, findings: list[Finding], release: Release
) -> AgentEntry | None:
    def build(markdown: Markdown, found: list[Finding]) -> AgentEntry:
        if not markdown.text and file.path.stat().st_size <= len("\ufeff".encode()):
            raise InputError("the file is empty. Write the agent, or remove the file")
        found += misreadings(markdown, file.name, AGENT_KEYS, _UNREAD_AGENT)
        if not markdown.fenced and not found:
            found.append(codes.FRONTMATTER_UNREAD.warning(f"with no frontmatter, {_UNREAD_AGENT}", file.name, 1))
        name = _agent_id(agent_id, markdown.table, file.name, found, release)
        entry = _agent(AgentEntry(name, file, 1), markdown, found, release)
        if primary:
            entry.make_primary(found)
        return entry

    return read_markdown(file, codes.AGENT_DROPPED, findings, build)


def read_command(file: PackFile, name: str, findings: list[Finding], release: Release) -> Command | None:
    def build(markdown: Markdown, found: list[Finding]) -> Command:
        found += misreadings(markdown, file.name, entries.V2_COMMAND, UNREAD_COMMAND)
        table = with_body(markdown, "template", file.name, found)
        if not table["template"] and not found:
            found.append(codes.SETTING_LOST.warning("the command has no text to send. Write it as the body", file.name))
        return entries.command(name, table, file.name, found, release)

    return read_markdown(file, codes.COMMAND_DROPPED, findings, build)


def _agent_id(path_id: str, table: Table, file: str, findings: list[Finding], release: Release) -> str:
    name = table.get("name")
    if not isinstance(name, str) or name in ("", path_id) or not release.has(Change.NAME_SETS_ID):
        return path_id
    if not release.pinned:
        message = f"`name` makes this agent {name!r}, which earlier releases call {path_id!r}. Make the two the same"
        findings.append(codes.RELEASES_DIFFER.warning(message, file, table.lines["name"]))
    return name


def _agent(entry: AgentEntry, markdown: Markdown, findings: list[Finding], release: Release) -> AgentEntry:
    """One key that V2 lacks makes the whole file V1, unless it also has a key that only V2 has."""
    file, written = entry.source.name, markdown.table
    foreign = [key for key in written if key != "variant" and key not in entries.V2_AGENT]
    if foreign and not any(key in written for key in entries.V2_ONLY):
        table = with_body(markdown, "prompt", file, findings)
        return entries.v1_agent(entry, table, findings, f"the key `{foreign[0]}` makes this file V1", release)
    table = with_body(markdown, "system", file, findings)
    if table.get("name") == entry.id:
        del table["name"], table.lines["name"]
    model, variant = table.get("model"), table.get("variant")
    if isinstance(model, str) and isinstance(variant, str) and variant and "#" not in variant:
        table["model"] = model if "#" in model else f"{model}#{variant}"
        if table["model"].endswith(f"#{variant}"):
            del table["variant"], table.lines["variant"]
    return entries.v2_agent(entry, table, findings)


def with_body(markdown: Markdown, key: str, file: str, findings: list[Finding]) -> Table:
    """The frontmatter, with the body in `key`: OpenCode puts it there even when it is empty."""
    table, body = Table(), trim(markdown.body)
    for name, value in markdown.table.items():
        table.put(name, value, markdown.table.lines[name])
    if table.get(key) and table[key] != body:
        message = f"`{key}` has no effect: the body of the file replaces it, even when empty. Move the text there"
        findings.append(codes.SETTING_LOST.error(message, file, table.lines[key]))
    table.put(key, body, 1)
    return table
