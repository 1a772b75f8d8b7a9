"""What of a pack there is to try on real OpenCode."""

from __future__ import annotations

from pytest_olympus.opencode.checks.guarded import guarded_paths
from pytest_olympus.opencode.reader.model import Plugin
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.model import Pack

ONLY_TEXT = 1
"""The `steps` of an agent that can call no tool, since OpenCode switches tools off in the last step."""


def tool_users(pack: Pack) -> list[str]:
    return [name for name, agent in pack.agents.items() if agent.steps != ONLY_TEXT]


def guarded_editors(pack: Pack) -> list[str]:
    """The agents with a rule that denies an edit, or asks about one."""
    return [name for name in tool_users(pack) if pack.opencode and guarded_paths(pack.opencode, name)]


def plugins(pack: Pack) -> dict[str, Plugin]:
    """Those that are not switched off for needing the network."""
    found = pack.opencode.plugins if pack.opencode else ()
    return {plugin.name: plugin for plugin in found if not plugin.external or pack.setup.config.external == "run"}


def mcp_servers(pack: Pack) -> list[str]:
    found = pack.opencode.mcp.items() if pack.opencode else ()
    online = pack.setup.config.external == "run"
    return [name for name, server in found if not server.disabled and (online or not server.external)]


def instructions(pack: Pack) -> list[PackFile]:
    """Where there is an installer, a repository's own AGENTS.md is often for its contributors alone."""
    found = pack.opencode.instructions if pack.opencode else ()
    return [file for file in found if not (pack.setup.config.installer and file.dest == "AGENTS.md")]
