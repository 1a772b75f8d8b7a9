"""What OpenCode 2.2.5's read-only commands print, worked out from the installed files by the pack reader."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from pytest_olympus.pack.opencode.model import Agent, OpenCodePack, Plugin

_PROJECT_MARKS = (".opencode", "opencode.json", "opencode.jsonc", ".git")
_PLUGIN_ID = re.compile(r"""\bid["']?\s*:\s*["'`]([^"'`\s]+)["'`]""")


def answer(
    words: tuple[str, ...], cwd: Path, env: Mapping[str, str], version: str, catalogue: Iterable[str]
) -> str | None:
    """The standard output of `opencode *words`, or None for a command that is not known here."""
    paths = _paths(env)
    match words:
        case ("--version" | "-v",):
            return f"opencode v{version}\n"
        case ("debug", "paths"):
            return "".join(f"{name:<10} {path}\n" for name, path in paths.items())
        case ("debug", "paths", name) if name in paths:
            return f"{paths[name]}\n"
        case ("debug", "agents"):
            roster = _installed(cwd, env).roster
            return _json([_listed(roster[name], paths["home"]) for name in sorted(roster)])
        case ("debug", "config"):
            return _json(_sources(_installed(cwd, env), _project_of(cwd), paths["config"]))
        case ("models",):
            pack = _installed(cwd, env)
            named = [pack.model, *(each.model for each in (*pack.roster.values(), *pack.commands.values()))]
            return "".join(f"{model}\n" for model in sorted(filter(None, {*named, *catalogue})))
        case ("plugin", "list"):
            return _plugin_table(_installed(cwd, env), _project_of(cwd), paths["config"])
    return None


def _project_of(cwd: Path) -> Path:
    return next((each for each in (cwd, *cwd.parents) if any((each / mark).exists() for mark in _PROJECT_MARKS)), cwd)


def _paths(env: Mapping[str, str]) -> dict[str, Path]:
    home = Path(env.get("HOME") or env["USERPROFILE"])

    def xdg(kind: str, default: str) -> Path:
        return Path(env.get(f"XDG_{kind}_HOME") or home / default, "opencode")

    data, cache = xdg("DATA", ".local/share"), xdg("CACHE", ".cache")
    return {
        "home": home,
        "data": data,
        "cache": cache,
        "config": Path(env.get("OPENCODE_CONFIG_DIR") or xdg("CONFIG", ".config")),
        "state": xdg("STATE", ".local/state"),
        "tmp": Path(env.get("TMPDIR") or env.get("TEMP") or "/tmp", "opencode"),
        "bin": cache / "bin",
        "log": data / "log",
        "repos": data / "repos",
        "db": data / "opencode.db",
    }


def _listed(agent: Agent, home: Path) -> dict[str, object]:
    provider, _, model = (agent.model or "").partition("/")
    fields = {
        "id": agent.id,
        "name": agent.id.title() if agent.builtin else agent.id,
        "model": _present({"id": model, "providerID": provider, "variant": agent.variant}) if model else None,
        "system": agent.system,
        "description": agent.description,
        "mode": agent.mode,
        "hidden": agent.hidden,
        "steps": agent.steps,
        "permissions": [rule.listed(str(home)) for rule in agent.permissions],
    }
    return _present(fields)


def _present(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
