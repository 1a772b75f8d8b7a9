"""The settings laid over a pack, which send its models to the scripted one and keep it off the network.

All of them go on the command line: nothing that the pack ships is edited, and no model is renamed.
"""

from __future__ import annotations

import json
import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pytest_olympus.codex.reader.limits import SANDBOX_KEYS
from pytest_olympus.codex.reader.model import Config
from pytest_olympus.codex.reader.subjects import is_external
from pytest_olympus.formats.documents import value_at
from pytest_olympus.formats.toml_text import toml_value
from pytest_olympus.runtimes.mcp_startup import STARTUP_LIMIT

PROVIDER = "scripted"

_WORKSPACE = "workspace-without-tmp"


def overrides(config: Config, base_url: str, project: Path, *, offline: bool) -> list[str]:
    """The `-c` arguments."""
    retries = {"request_max_retries": 0, "stream_max_retries": 0}
    settings: dict[str, object] = {
        "model_provider": PROVIDER,
        f"model_providers.{PROVIDER}": {"name": PROVIDER, "base_url": base_url, "wire_api": "responses", **retries},
        # Without a trust entry Codex skips the project's config and roles.
        "projects": {str(project): {"trust_level": "trusted"}},
        "analytics.enabled": False,
        "otel": dict.fromkeys(("exporter", "trace_exporter", "metrics_exporter"), "none"),
        # A disposable home does not hide the user's keyring.
        "cli_auth_credentials_store": "ephemeral",
        "mcp_oauth_credentials_store": "file",
        # Else all below the system's temp folder is writable, and that is where disposable folders lie.
        "sandbox_workspace_write": {"exclude_slash_tmp": True, "exclude_tmpdir_env_var": True},
    }
    # The highest file that names a sandbox in either form decides which form counts.
    chosen = next((each.data for each in reversed(config.documents) if each.data.keys() & {*SANDBOX_KEYS}), {})
    settings |= without_tmp(config.get("permissions") or {}, chosen.get("default_permissions"))
    if offline:
        settings["features.plugins"] = False
    servers = {}
    for name, server in (config.get("mcp_servers") or {}).items():
        if changed := _server_settings(server, base_url, offline):
            servers[name] = changed
    settings["mcp_servers"] = servers
    return as_arguments(settings)


def as_arguments(settings: Mapping[str, object]) -> list[str]:
    arguments = []
    for key, value in settings.items():
        arguments += ["-c", f"{key}={toml_value(value)}"]
    return arguments


def _server_settings(server: Mapping[str, Any], base_url: str, offline: bool) -> dict[str, object]:
    # Codex checks each layer by itself, and a server with no transport is refused.
    transport = "url" if "url" in server else "command"
    if offline and is_external(server):
        return {"enabled": False, transport: base_url}
    if transport == "url":
        return {}  # its address may hold a key, which must stay off the command line
    return {"command": server.get("command", ""), "startup_timeout_sec": STARTUP_LIMIT}


def without_tmp(profiles: Mapping[str, Any], default: object) -> dict[str, Any]:
    """Settings that make /tmp read-only under permission profiles, which ignore `sandbox_workspace_write`.

    Codex's Linux sandbox puts empty `.git` and `.codex` folders in each writable root, and leaves them if it is killed.
    """
    read_only = {"filesystem": {":slash_tmp": "read"}}
    changed: dict[str, Any] = {_WORKSPACE: {"extends": ":workspace", **read_only}} if default == ":workspace" else {}
    for name, profile in profiles.items():
        inherited = "write" if value_at(profile, "extends") == ":workspace" else None
        if (value_at(profile, "filesystem", ":slash_tmp") or inherited) == "write":
            changed[name] = read_only
    # A built-in profile cannot be changed, so one that extends it takes its place.
    chosen = {"default_permissions": _WORKSPACE} if default == ":workspace" else {}
    return {"permissions": changed, **chosen} if changed else {}


def write_shim(folder: Path, program: str, by_profile: Mapping[str, list[str]]) -> None:
    """Put a `codex` in `folder` that runs `program` with the overrides, for a pack's own launcher to find.

    The overrides depend on the profile file that the launcher chooses, which is "" if it chooses none.
    """
    folder.mkdir(exist_ok=True)
    wiring = folder / "wiring.json"
    content = json.dumps([program, by_profile])
    if wiring.exists() and wiring.read_text("ascii") == content:
        return  # a launcher may be running it
    wiring.write_text(content, "ascii")
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("shim.py")), str(wiring)]
    if sys.platform == "win32":
        from pytest_olympus.sandbox.platform import write_cmd_shim

        write_cmd_shim(folder / "codex", command)
    else:
        (folder / "codex").write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'))
        (folder / "codex").chmod(0o755)
