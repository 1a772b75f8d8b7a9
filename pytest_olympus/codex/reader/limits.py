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
    found: Limits = {}
    if config.get("agents", "enabled") is False:
        found["agents", "enabled"] = 0
    # With the second protocol switched on, `multi_agent = false` only says that the first is not wanted.
    has_second = True in (config.get("features", "multi_agent_v2"), config.get("features", "multi_agent_v2", "enabled"))
    if config.get("features", "multi_agent") is False and not has_second:
        found["features", "multi_agent"] = 0
    if (depth := config.get("agents", "max_depth")) is not None:
        found["agents", "max_depth"] = max(depth, 0)
    return found


def promised_writes(key: str, settings: Mapping[str, Any], config: Config) -> dict[str, bool]:
    """Whether one of `SANDBOX_KEYS` allows a write, by path from the project. It is empty if nothing is certain."""
    if key == "sandbox_mode":
        return _writes_of_mode(settings[key], config)
    profiles = {**(config.get("permissions") or {}), **settings.get("permissions", {})}
    return _writes_of_profile(str(settings[key]), profiles)


def _writes_of_mode(written: Any, config: Config) -> dict[str, bool]:
    mode = written if isinstance(written, str) else next(iter(written))  # Codex also takes `{choice = {}}`
    writes = {".": mode != "read-only"}
    # Further writable folders, such as a profile's temp folder, may hold the disposable project's parent.
    if not (config.get("sandbox_workspace_write", "writable_roots") or config.get("default_permissions")):
        writes[".."] = mode == "danger-full-access"
    return writes


def _writes_of_profile(name: str, profiles: dict[str, Any]) -> dict[str, bool]:
    """It takes from `profiles` each one that it follows, so that a loop of `extends` ends."""
    rules: dict[str, Any] = {}
    while profile := profiles.pop(name, None):
        rules = {**profile.get("filesystem", {}), **rules}
        name = str(profile.get("extends"))
    in_project = value_at(rules, ":workspace_roots") or value_at(rules, ":project_roots") or {}
    if not isinstance(in_project, dict):
        in_project = {".": in_project}
    writable = _PROFILES.get(name)
    if "." in in_project:
        writable = in_project["."] == "write"
    if writable is None or (not writable and "write" in rules.values()):
        return {}
    writes = {".": writable}
    for path, access in in_project.items():
        is_plain = not set(path) & set("*?[~") and not {"/", ".."} & set(PurePosixPath(path).parts)
        if is_plain and access != "write":
            writes[path] = False
    return writes
