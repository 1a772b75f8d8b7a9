"""What there is to try on real Codex. Each function gives the names of its subjects, or `()` for its only one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pytest_olympus.codex.reader import limits
from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.pack.downloads import fetches

ROUTE_KEYS = ("model", "model_reasoning_effort")
ROOT_KEYS = (*ROUTE_KEYS, "developer_instructions")
MODEL_KEYS = (("model",), ("review_model",), ("agents", "default_subagent_model"))
EFFORT_KEYS = (("model_reasoning_effort",), ("plan_mode_reasoning_effort",))

Subjects = Callable[[CodexPack], list[tuple[str, ...]]]


def _one(exists: Callable[[CodexPack], object]) -> Subjects:
    return lambda codex: [()] if exists(codex) else []


def _each(names: Callable[[CodexPack], Iterable[str]]) -> Subjects:
    return lambda codex: [(name,) for name in names(codex)]


def _has_findings(codex: CodexPack, prefix: str) -> bool:
    return any(finding.code.startswith(prefix) for finding in codex.findings)


def has_catalogue(codex: CodexPack) -> bool:
    """No catalogue confirms another provider's models, unless the pack brings one."""
    from pytest_olympus.codex.reader.config import has_own_models

    return not has_own_models(codex.config) or bool(codex.config.get("model_catalog_json"))


def _names_a_model(codex: CodexPack) -> bool:
    in_config = any(codex.config.get(*keys) for keys in (*MODEL_KEYS, *EFFORT_KEYS))
    return in_config or bool(limits.roles_with(codex, ROUTE_KEYS))


always = _one(lambda _: True)
root = _one(lambda codex: any(map(codex.config.get, ROOT_KEYS)))
roster = _one(lambda codex: codex.roles or _has_findings(codex, "codex-role-"))
catalogue = _one(lambda codex: has_catalogue(codex) and _names_a_model(codex))
instructions = _one(lambda codex: codex.instructions)
hooks = _one(lambda codex: codex.hooks or _has_findings(codex, "codex-hook-"))
rules = _one(lambda codex: codex.rules or _has_findings(codex, "codex-rules-"))
cap = _one(lambda codex: limits.caps(codex.config))
depth = _one(lambda codex: limits.depths(codex.config))
sandbox = _one(lambda codex: any(map(codex.config.get, limits.SANDBOX_KEYS)))
roles = _each(lambda codex: codex.roles)
role_settings = _each(lambda codex: limits.roles_with(codex, limits.SESSION_KEYS))
role_sandboxes = _each(lambda codex: limits.roles_with(codex, limits.SANDBOX_KEYS))
profiles = _each(lambda codex: codex.profiles)


def mcp_servers(external: str | None) -> Subjects:
    return _unless_skipped("mcp_servers", external)


def plugins(external: str | None) -> Subjects:
    return _unless_skipped("plugins", external)


def external_parts(codex: CodexPack) -> list[tuple[str, str]]:
    """The keys of all that needs the network."""
    servers = [
        name for name in codex.config.enabled("mcp_servers") if is_external(codex.config.get("mcp_servers", name))
    ]
    return [*(("mcp_servers", name) for name in servers), *(("plugins", n) for n in codex.config.enabled("plugins"))]


def is_external(server: Mapping[str, Any]) -> bool:
    """Whether an MCP server is remote, or downloads what it runs."""
    return "url" in server or fetches([str(word) for word in (server.get("command", ""), *server.get("args", ()))])


def _unless_skipped(key: str, external: str | None) -> Subjects:
    def names(codex: CodexPack) -> list[str]:
        skipped = external_parts(codex) if external == "skip" else []
        return [name for name in codex.config.enabled(key) if (key, name) not in skipped]

    return _each(names)
