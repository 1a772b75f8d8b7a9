"""Agents and commands that are Markdown files."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Code, Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.opencode.reader import entries
from pytest_olympus.opencode.reader.entries import AgentEntry
from pytest_olympus.opencode.reader.frontmatter import Markdown, decode, misreadings, no_break_spaces, parse_markdown
from pytest_olympus.opencode.reader.model import Command
from pytest_olympus.opencode.reader.values import Table, trim
from pytest_olympus.opencode.reader.yaml_dialect import PastLimit
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile

T = TypeVar("T")

_AGENT_KEYS = {*entries.V1_AGENT, *entries.V2_AGENT}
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
        problem = error.problem if markdown else f"its frontmatter is not valid YAML: {error.problem}"
        if not markdown and "\n---" not in text:
            problem = "its frontmatter has no closing ---. Add it on a line of its own"
        elif not markdown and text.startswith(("--- ", "---\t")):
            problem += ". With spaces after the opening ---, OpenCode does not forgive an unquoted colon"
        elif markdown and error.line in markdown.repaired and len(markdown.repaired) > 1:
            problem += ". It was read as text because another line has an unquoted colon: put that value in quotes"
        found = [dropped.error(f"{lead}: {problem}", file.name, error.line or 1)]
    findings += [*found, *no_break_spaces(text, file.name, found)]
    return built


def read_agent(file: PackFile, agent_id: str, primary: bool, findings: list[Finding]) -> AgentEntry | None:
    def build(markdown: Markdown, found: list[Finding]) -> AgentEntry:
        if not markdown.text and not file.path.stat().st_size > len("\ufeff".encode()):
            raise InputError("the file is empty. Write the agent, or remove the file")
        found += misreadings(markdown, file.name, _AGENT_KEYS, _UNREAD_AGENT)
        if not markdown.fenced and not found:
            found.append(codes.FRONTMATTER_UNREAD.warning(f"with no frontmatter, {_UNREAD_AGENT}", file.name, 1))
        entry = _agent(AgentEntry(agent_id, file, 1), markdown, found)
        if primary:
            if entry.values.get("mode", "primary") != "primary":
                message = "an agent in the modes folder is always primary. Move it to the agents folder"
                found.append(codes.SETTING_LOST.error(message, file.name, entry.lines["mode"]))
            entry.set("mode", "primary", 1)
        return entry

    return read_markdown(file, codes.AGENT_DROPPED, findings, build)


def read_command(file: PackFile, name: str, findings: list[Finding]) -> Command | None:
    def build(markdown: Markdown, found: list[Finding]) -> Command:
        outcome = "it is sent as prompt text, and the command has no agent, model or description"
        found += misreadings(markdown, file.name, {*entries.V2_COMMAND}, outcome)
        table = _with_body(markdown, "template", file.name, found)
        if not table["template"] and not found:
            found.append(codes.SETTING_LOST.warning("the command has no text to send. Write it as the body", file.name))
        return entries.command(name, table, file.name, found)

    return read_markdown(file, codes.COMMAND_DROPPED, findings, build)


def _agent(entry: AgentEntry, markdown: Markdown, findings: list[Finding]) -> AgentEntry:
    """One key that V2 lacks makes the whole file V1, unless it also has a key that only V2 has."""
    file, written = entry.source.name, markdown.table
    foreign = [key for key in written if key != "variant" and key not in entries.V2_AGENT]
    if foreign and not any(key in written for key in entries.V2_ONLY):
        table = _with_body(markdown, "prompt", file, findings)
        return entries.v1_agent(entry, table, findings, f"the key `{foreign[0]}` makes this file V1")
    table = _with_body(markdown, "system", file, findings)
    model, variant = table.get("model"), table.get("variant")
    if isinstance(model, str) and isinstance(variant, str) and variant and "#" not in variant:
        table["model"] = model if "#" in model else f"{model}#{variant}"
        if table["model"].endswith(f"#{variant}"):
            del table["variant"], table.lines["variant"]
    return entries.v2_agent(entry, table, findings)


def _with_body(markdown: Markdown, key: str, file: str, findings: list[Finding]) -> Table:
    """The frontmatter, with the body in `key`: OpenCode puts it there even when it is empty."""
    table, body = Table(), trim(markdown.body)
    for name, value in markdown.table.items():
        table.put(name, value, markdown.table.lines[name])
    if table.get(key) and table[key] != body:
        message = f"`{key}` has no effect: the body of the file replaces it, even when empty. Move the text there"
        findings.append(codes.SETTING_LOST.error(message, file, table.lines[key]))
    table.put(key, body, 1)
    return table
