"""The limits that a config or a role declares, as promises that a run can try."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from pytest_olympus.codex.reader.model import CodexPack, Config
from pytest_olympus.formats.documents import value_at

CAP = "max_concurrent_threads_per_session"
SANDBOX_KEYS = ("sandbox_mode", "default_permissions")
SESSION_KEYS = ("service_tier", "approval_policy", "model_provider", "mcp_servers", "agents")
"""The further keys that a role may hold but that Codex may take from the parent, and whose effect a run can show."""

Limits = dict[tuple[str, ...], int]

_PROFILES = {":read-only": False, ":workspace": True, ":danger-full-access": True}


def roles_with(pack: CodexPack, keys: tuple[str, ...]) -> list[str]:
    return [name for name, role in pack.roles.items() if not role.settings.keys().isdisjoint(keys)]


def caps(config: Config) -> Limits:
    """How many children may run at once, by each key that says so. The last key counts the root too."""
    keys = {("agents", CAP): 0, ("agents", "max_threads"): 0, ("features", "multi_agent_v2", CAP): 1}
    return {key: config.get(*key) - root for key, root in keys.items() if type(config.get(*key)) is int}


def depths(config: Config) -> Limits:
    """How many levels of children there may be, by each key that says so."""
    found: Limits = {
        key: 0 for key in (("agents", "enabled"), ("features", "multi_agent")) if config.get(*key) is False
    }
    # With the second protocol switched on, `multi_agent = false` only says that the first is not wanted.
    if True in (config.get("features", "multi_agent_v2"), config.get("features", "multi_agent_v2", "enabled")):
        found.pop(("features", "multi_agent"), None)
    if (depth := config.get("agents", "max_depth")) is not None:
        found["agents", "max_depth"] = max(depth, 0)
    return found


def promised_writes(key: str, settings: Mapping[str, Any], config: Config) -> dict[str, bool]:
    """Whether one of `SANDBOX_KEYS` allows a write, by path from the project. It is empty if nothing is certain."""
    if key == "sandbox_mode":
        mode = settings[key] if isinstance(settings[key], str) else next(iter(settings[key]))
        # Further writable folders, such as a profile's temp folder, may hold the disposable project's parent.
        widened = config.get("sandbox_workspace_write", "writable_roots") or config.get("default_permissions")
        return {".": mode != "read-only"} | ({} if widened else {"..": mode == "danger-full-access"})
    profiles = {**(config.get("permissions") or {}), **settings.get("permissions", {})}
    name, rules = str(settings[key]), dict[str, Any]()
    while profile := profiles.pop(name, None):
        name, rules = str(profile.get("extends")), {**profile.get("filesystem", {}), **rules}
    inner = value_at(rules, ":workspace_roots") or value_at(rules, ":project_roots") or {}
    inner = inner if isinstance(inner, dict) else {".": inner}
    writable = inner["."] == "write" if "." in inner else _PROFILES.get(name)
    if writable is None or (not writable and any(access == "write" for access in rules.values())):
        return {}
    plain = (path for path in inner if not set(path) & set("*?[~") and not {"/", ".."} & set(PurePosixPath(path).parts))
    return {".": writable} | {path: False for path in plain if inner[path] != "write"}
