"""The MCP servers of an OpenCode config."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pytest_olympus.findings import Finding
from pytest_olympus.formats.lines import Table
from pytest_olympus.opencode.reader import shapes
from pytest_olympus.opencode.reader.model import McpServer
from pytest_olympus.opencode.reader.releases import Change, Release
from pytest_olympus.opencode.reader.shapes import ANY, COUNT, FLAG, MAPPING, TEXT, TEXT_BY_NAME, TEXTS
from pytest_olympus.pack import codes
from pytest_olympus.pack.downloads import fetches
from pytest_olympus.pack.programs import joined_mcp_command
from pytest_olympus.pack.tree import Tree

_TYPE = shapes.one_of("local", "remote")
_BY_TYPE = {
    "local": {"command": TEXTS, "cwd": TEXT, "environment": TEXT_BY_NAME},
    "remote": {"url": TEXT, "headers": TEXT_BY_NAME, "oauth": ANY},
}
_V1 = {"type": _TYPE, "codemode": FLAG, "enabled": FLAG, "timeout": COUNT}
_V2 = {"type": _TYPE, "codemode": FLAG, "disabled": FLAG, "timeout": ANY, "protocol": ANY}
_NEW_KEYS = {"pool": Change.MCP_POOL, "identity": Change.IDENTITIES}
_LOST = {"env": "Write `environment`", "args": "Put the arguments in `command`"}


def server_entries(mcp: Table) -> Iterator[tuple[str, Any, int, bool]]:
    """Each server's name, value and line, and whether it is in V1 form. V2's come last, since they win."""
    sections = [key for key in ("servers", "timeout") if not (isinstance(mcp.get(key), dict) and "type" in mcp[key])]
    yield from ((name, value, line, True) for name, value, line in mcp.entries() if name not in sections)
    if "servers" in sections and isinstance(mcp.get("servers"), Table):
        yield from ((name, value, line, False) for name, value, line in mcp["servers"].entries())


def read_server(
    name: str, table: Any, line: int, v1: bool, file: str, tree: Tree, findings: list[Finding], release: Release
) -> McpServer | None:
    """Raises `InputError` if OpenCode would drop the server."""
    shapes.require(name, table, MAPPING, line)
    if v1 and "type" not in table and "enabled" in table:
        findings.append(
            codes.SETTING_LOST.error("an entry with only `enabled` is ignored. Give it in full", file, line)
        )
        return None
    shapes.require_all(table, {"type": _TYPE}, "type")
    local = table["type"] == "local"
    known = (_V1 if v1 else _V2) | _BY_TYPE[table["type"]]
    shapes.require_all(table, known, "command" if local else "url")
    for key, change in _NEW_KEYS.items():
        if key in table and release.has(change):
            known[key] = ANY
    lost = dict(_LOST)
    if table.get("disabled") is True or table.get("enabled") is False:
        lost |= {"disabled": "Write `enabled: false`"} if v1 else {"enabled": "Write `disabled: true`"}
    findings += shapes.unknown_keys(table, known, lost, file)
    command = tuple(table["command"]) if local else ()
    tree.pull_scripts(command, table.get("cwd", "") if local else "", "opencode")
    disabled = not table.get("enabled", True) if v1 else table.get("disabled", False)
    if command:
        remedy = "Make each word an item of `command`"
        findings += joined_mcp_command(command[0], remedy, file, line, is_on=not disabled)
    return McpServer(
        name, file, line, command, None if local else table["url"], disabled, not local or fetches(command)
    )
