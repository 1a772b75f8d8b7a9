"""Agents, commands and skills that are Markdown files, as 1.x reads them."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TypeVar

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import PastLimit, read_bytes
from pytest_olympus.formats.lines import Table
from pytest_olympus.opencode.reader.frontmatter import (
    Markdown,
    has_colon_to_mend,
    misreadings,
    no_break_spaces,
    parse_markdown,
)
from pytest_olympus.opencode.reader.markdown_files import AGENT_KEYS, UNREAD_COMMAND, with_body, yaml_problem
from pytest_olympus.opencode.reader.model import Command
from pytest_olympus.opencode.reader.v1 import entries
from pytest_olympus.opencode.reader.v1.fatal import fatal
from pytest_olympus.opencode.reader.yaml_dialect import key_text
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile

T = TypeVar("T")

_UNREAD_AGENT = "this loads as a visible agent of mode `all` that may do everything"


def read_agent(file: PackFile, name: str, primary: bool, findings: list[Finding]) -> entries.Entry | None:
    def build(markdown: Markdown, found: list[Finding]) -> entries.Entry:
        if not markdown.fenced and not found:
            report = codes.FRONTMATTER_UNREAD.warning if markdown.text else codes.FRONTMATTER_UNREAD.error
            found.append(report(f"with no frontmatter, {_UNREAD_AGENT}", file.name, 1))
        table = with_body(markdown, "prompt", file.name, found)
        entry = entries.agent(entries.Entry(_name_in(table, name), file, 1), table, found)
        if primary:
            entry.make_primary(found)
        return entry

    def dropped(error: InputError, name: str) -> Finding:
        return codes.AGENT_DROPPED.error(f"OpenCode drops this agent: {error.problem}", name, error.line or 1)

    # Only in the modes folder is a refused value no worse than the loss of its file.
    return read_markdown(file, AGENT_KEYS, _UNREAD_AGENT, build, dropped if primary else fatal, dropped, findings)


def read_command(file: PackFile, name: str, findings: list[Finding]) -> Command | None:
    def build(markdown: Markdown, found: list[Finding]) -> Command:
        table = with_body(markdown, "template", file.name, found)
        return entries.command(_name_in(table, name), table, file.name, found)

    def dropped(error: InputError, name: str) -> Finding:
        return codes.COMMAND_DROPPED.error(f"OpenCode drops this command: {error.problem}", name, error.line or 1)

    return read_markdown(file, entries.COMMAND, UNREAD_COMMAND, build, fatal, dropped, findings)


def _name_in(table: Table, path_name: str) -> str:
    """A `name` of any type takes the place of the file's, as a JavaScript key."""
    return key_text(table.get("name", path_name))


def read_markdown(
    file: PackFile,
    keys: Collection[str],
    outcome: str,
    build: Callable[[Markdown, list[Finding]], T],
    refused: Callable[[InputError, str], Finding],
    unparsed: Callable[[InputError, str], Finding],
    findings: list[Finding],
) -> T | None:
    """Parse a file and `build` from it. `outcome` says what comes of frontmatter that is not read.

    `refused` words a value that `build` refuses, and `unparsed` the loss of a file for its YAML.
    """
    found: list[Finding] = []
    built = None
    try:
        # A BOM stays, since it keeps 1.x from forgiving an unquoted colon.
        text = read_bytes(file.path).decode("utf-8", "replace")
    except InputError as error:
        findings.append(codes.FILE_REFUSED.error(error.problem, file.name))
        return None
    try:
        markdown = _parse(text, file.name, keys, outcome, found)
    except PastLimit as error:
        found = [codes.FILE_REFUSED.error(f"the frontmatter is refused: {error.problem}", file.name, error.line)]
    except InputError as error:
        found = [unparsed(InputError(yaml_problem(text, error), line=error.line), file.name)]
    else:
        try:
            built = build(markdown, found)
        except InputError as error:
            found = [refused(error, file.name)]
    findings += [*found, *no_break_spaces(text, file.name, found)]
    return built


def _parse(text: str, file: str, keys: Collection[str], outcome: str, found: list[Finding]) -> Markdown:
    """1.x parses again after a YAML error. If it had no colon to mend, its parser's cache answers: no frontmatter."""
    try:
        markdown = parse_markdown(text)
    except PastLimit:
        raise
    except InputError as error:
        if has_colon_to_mend(text):
            raise
        message = f"{outcome}, because {yaml_problem(text, error)}"
        found.append(codes.FRONTMATTER_UNREAD.error(message, file, error.line or 1))
        return Markdown(text, Table(), text.removeprefix("\ufeff"), fenced=False)
    found += misreadings(markdown, file, keys, outcome)
    return markdown
