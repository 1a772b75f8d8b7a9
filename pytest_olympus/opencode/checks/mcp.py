"""Sees that an MCP server connects, and that its tools reach the model."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_text
from pytest_olympus.formats.jsonc import parse_jsonc
from pytest_olympus.formats.lines import Table
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.checks.loading import not_loaded
from pytest_olympus.opencode.reader.mcp import server_entries
from pytest_olympus.runtimes.mcp_startup import require_machine, why_not_started
from pytest_olympus.runtimes.steps import DEADLINE

_VARIABLE = re.compile(r"\{env:([^}\n]+)\}")


def server(context: OpenCodeContext, name: str) -> Iterator[Finding]:
    declared = context.declared.mcp[name]
    place, state = (declared.file, declared.line), context.loaded.mcp_servers().get(name)
    if state is None:
        yield not_loaded(context, f"the MCP server {name!r}", place)
    elif state.status == "needs_auth":
        raise NotRun(f"The MCP server {name!r} needs a login.")
    elif state.status == "pending":
        raise NotRun(f"The MCP server {name!r} was still starting after {DEADLINE:g} s, within its own time limit.")
    elif state.status != "connected":
        cause = _packs_fault(context, name, state.error or "no reason given")
        message = f"the MCP server {name!r} is {state.status} in {context.release}: {cause}"
        yield codes.NOT_LOADED.error(message, *place)
    elif name not in context.runtime.installation.mcp_offered:
        yield codes.NOT_SENT.error(f"the MCP server {name!r} connects, but no agent is offered a tool of it", *place)


def _packs_fault(context: OpenCodeContext, name: str, error: str) -> str:
    """Why the server did not start. Raises NotRun if that need not be the pack's fault."""
    settings = context.loaded.mcp_settings(name)
    env = context.runtime.home.env
    if path := settings.get("environment", {}).get("PATH"):
        env = env | {"PATH": path}
    cwd = context.runtime.project.path / settings.get("cwd", "")
    command = settings.get("command", ())
    require_machine(name, command, _VARIABLE.findall(_as_written(context, name)), env, cwd)
    return why_not_started(command[0], cwd, error) if command else error


def _as_written(context: OpenCodeContext, name: str) -> str:
    """The server's entry with its variables still in place. Our reader, like OpenCode, has filled them in."""
    installed = context.installed.mcp.get(name)
    for config in context.installed.configs:
        if installed and config.name == installed.file:
            return _entry(read_text(config.path), name)
    return ""


def _entry(text: str, name: str) -> str:
    try:
        config, _ = parse_jsonc(text)
    except InputError:  # a variable outside quotes, so all that can be said is which ones the file has
        return text
    servers = config.get("mcp") if isinstance(config, Table) else None
    if not isinstance(servers, Table):
        return text
    return json.dumps([entry for found, entry, _, _ in server_entries(servers) if found == name])
