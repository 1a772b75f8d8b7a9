"""The settings laid over a pack, which send its models to the scripted one and keep it off the network.

They travel in the environment, so no file is rewritten and each request still names the declared model.
"""

from __future__ import annotations

import ipaddress
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pytest_olympus.errors import NotRun
from pytest_olympus.opencode.driver.replies import Model
from pytest_olympus.runtimes.mcp_startup import STARTUP_LIMIT

if TYPE_CHECKING:
    from pytest_olympus.opencode.reader.model import OpenCodePack

MCP_LIMITS = dict.fromkeys(("startup", "catalog"), int(STARTUP_LIMIT * 1000))
"""Milliseconds for an MCP server to start, and to list its tools."""

_RESPONSES = "@opencode/ai/providers/openai/responses"
# The other providers' plugins probe well-known local ports, look for cloud credentials or fetch packages.
_PROVIDER_PLUGINS = ("-opencode.provider.*", "opencode.provider.openai", "opencode.provider.openai-context-caps")
_SWITCHES = ("OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_FREE_MODELS")
# Bun's optimising compiler takes a third of a short-lived service's CPU time, and never earns it back.
_COMPILER = {"BUN_JSC_useDFGJIT": "0", "BUN_JSC_thresholdForJITAfterWarmUp": "2000"}


@dataclass(frozen=True)
class Wiring:
    """What a service must know of a pack before it starts. Packs with equal wiring can share one."""

    models: frozenset[str] = frozenset()
    plugins_off: frozenset[str] = frozenset()
    mcp_off: frozenset[str] = frozenset()
    offline: bool = True
    declares_title: bool = False
    snapshots: bool = True

    @classmethod
    def of(cls, pack: OpenCodePack | None, *, offline: bool = True, tracks_changes: bool = True) -> Wiring:
        if pack is None:
            return cls(offline=offline)
        external = pack.external if offline else ()
        for part in external:
            if part.kind in ("instructions", "skills") and _is_local(part.name):
                raise NotRun(
                    f"{part.file} makes OpenCode fetch {part.name}, and no setting switches that off for a local "
                    "address. Serve it, and set `external: run` in olympus.yaml."
                )
        return cls(
            frozenset(pack.models),
            frozenset(part.name for part in external if part.kind == "plugin"),
            frozenset(part.name for part in external if part.kind == "mcp"),
            offline,
            "title" in pack.agents,
            # Only a snapshot tells an edit that a plugin stopped from one that it failed afterwards.
            tracks_changes or pack.has_plugins,
        )


class Overlay:
    """A wiring as the service's environment. It grows when a catalogue shows a model that would go elsewhere."""

    def __init__(self, wiring: Wiring, base_url: str, offline_env: dict[str, str]) -> None:
        self._wiring, self._base_url, self._offline_env = wiring, base_url, offline_env
        self._providers: dict[str, dict[str, Any]] = {}
        self.enable(["openai/", *wiring.models])

    def enable(self, models: Iterable[str]) -> bool:
        """Route the providers of these `provider/id` names, and say whether any is new."""
        new = {model.partition("/")[0] for model in models} - self._providers.keys()
        self._providers |= {name: {**self._route(), "models": {}} for name in sorted(new)}
        return bool(new)

    def reroute(self, catalogue: Iterable[Model], used: set[str]) -> bool:
        """Route each model that has an address or a protocol of its own, and say whether there was one.

        This needs the catalogue: a setting for a model that it lacks would create the model, and hide the fault.
        """
        changed = False
        for model in catalogue:
            # Other vendors' variants are settings that the Responses API cannot carry, so send the name instead.
            mute = [variant.id for variant in model.variants if "reasoningEffort" not in variant.settings]
            addresses = [model.settings.get("baseURL"), *(v.settings.get("baseURL") for v in model.variants)]
            astray = addresses[0] != self._base_url or not set(addresses) <= {self._base_url, None}
            if self.enable([model.name]):
                changed = True
            elif astray or (model.name in used and (mute or model.package != _RESPONSES)):
                efforts = {v.id: v.settings.get("reasoningEffort", v.id) for v in model.variants}
                variants = [
                    {"id": name, "settings": {"reasoningEffort": effort, "baseURL": self._base_url}}
                    for name, effort in efforts.items()
                ]
                self._providers[model.provider_id]["models"][model.id] = {**self._route(), "variants": variants}
                changed = True
        return changed

    def environment(self) -> dict[str, str]:
        off = {"type": "local", "command": ["switched-off"], "disabled": True}
        config = {
            "providers": self._providers,
            # It would send a request of its own for each session that starts without a title.
            "agents": {} if self._wiring.declares_title else {"title": {"disabled": True}},
            "plugins": _PROVIDER_PLUGINS,
            "policies": [
                {"action": "plugin.use", "resource": _without_version(name), "effect": "deny"}
                for name in sorted(self._wiring.plugins_off)
            ],
            "mcp": {"servers": dict.fromkeys(sorted(self._wiring.mcp_off), off), "timeout": MCP_LIMITS},
            # After 2.2.5 a summary would be requested ahead of the limit, at a moment that no script can know.
            "compaction": {"background": False},
            "warming": False,
        }
        if not self._wiring.snapshots:  # they run Git several times for each step, one session at a time
            config["snapshots"] = False
        env = {"OPENCODE_CONFIG_CONTENT": json.dumps(config), **dict.fromkeys(_SWITCHES, "1"), **_COMPILER}
        return env | self._offline_env if self._wiring.offline else env

    def _route(self) -> dict[str, Any]:
        settings = {"baseURL": self._base_url, "apiKey": "scripted", "transport": "http", "encoding": "none"}
        return {"package": _RESPONSES, "settings": settings}


def _without_version(package: str) -> str:
    return package.rpartition("@")[0] or package


def _is_local(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host.rpartition(".")[2] == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
