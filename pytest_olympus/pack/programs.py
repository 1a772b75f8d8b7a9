"""Finds a command line where a runtime wants the name of a program."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes

_NAME_AND_MORE = re.compile(r"(?P<name>\w[\w.+-]*) +(?P<rest>\S.*)")
_LAUNCHER = re.compile(r"npx|bunx?|uvx?|pipx|node|deno|python[\d.]*|bash|sh|docker")


def joined_mcp_command(
    program: str, remedy: str, file: str | None, line: int | None, *, is_on: bool
) -> Iterator[Finding]:
    """A runtime starts a server with no shell, and takes all of `program` for its name."""
    if is_command_line(program):
        report = codes.MCP_COMMAND.error if is_on else codes.MCP_COMMAND.warning
        when = "" if is_on else " once it is switched on"
        message = f"this MCP server cannot start{when}: its arguments are taken as part of the program's name. {remedy}"
        yield report(message, file, line)


def is_command_line(text: str) -> bool:
    """A path may have spaces, as `my tools/server` has, so text with a slash needs a second sign."""
    match = _NAME_AND_MORE.fullmatch(text)
    if not match:
        return False
    may_be_path = "/" in text or "\\" in text
    return not may_be_path or bool(_LAUNCHER.fullmatch(match["name"]) or re.match(r"--?\w", match["rest"]))
