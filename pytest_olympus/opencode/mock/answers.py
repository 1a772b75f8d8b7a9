"""What OpenCode's read-only commands print, worked out from the installed files by the pack reader."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import read_text
from pytest_olympus.formats.jsonc import parse_jsonc
from pytest_olympus.opencode.layout import HOME_FOLDER
from pytest_olympus.opencode.reader.model import Agent, OpenCodePack, Plugin
from pytest_olympus.opencode.reader.pack_reader import CONFIG_NAMES
from pytest_olympus.opencode.reader.read import read_opencode
from pytest_olympus.opencode.reader.releases import Release
from pytest_olympus.pack.discovery import gather_installed

_PROJECT_MARKS = (*CONFIG_NAMES, ".opencode", ".git")
_PLUGIN_ID = re.compile(r"""\bid["']?\s*:\s*["'`]([^"'`\s]+)["'`]""")


def answer(
    words: tuple[str, ...], cwd: Path, env: Mapping[str, str], version: str, release: str, catalogue: Iterable[str]
) -> str | None:
    """The standard output of `opencode *words`, or None for a command that is not known here."""
    paths = _paths(env)
    is_line_1 = Release(release).is_line_1
    match words:
        case ("--version" | "-v",):
            return version_line(version, release)
        case ("debug", "paths"):
            return "".join(f"{name:<10} {path}\n" for name, path in paths.items())
        case ("debug", "paths", name) if name in paths and not is_line_1:
            return f"{paths[name]}\n"
        case ("agent", "list") if is_line_1:
            return _agent_list(_installed(cwd, env, release).roster.values())
        case ("debug", "agents") if not is_line_1:
            roster = _installed(cwd, env, release).roster
            return _json([_listed(roster[name], paths["home"]) for name in sorted(roster)])
        case ("debug", "config") if not is_line_1:
            return _json(_sources(_project_of(cwd), paths["config"]))
        case ("models",):
            return "".join(f"{model}\n" for model in sorted(_installed(cwd, env, release).models.union(catalogue)))
        case ("plugin", "list") if not is_line_1:
            return _plugin_table(
                [_plugin_row(each, _project_of(cwd), paths) for each in _installed(cwd, env, release).plugins]
            )
    return None


def version_line(version: str, release: str) -> str:
    return f"{version}\n" if Release(release).is_line_1 else f"opencode v{version}\n"


def _agent_list(agents: Iterable[Agent]) -> str:
    """Line 1 lists its own agents first, each with its rules."""
    blocks = []
    for agent in sorted(agents, key=lambda agent: (not agent.builtin, agent.id)):
        rules = [
            {"permission": rule.action, "action": rule.effect, "pattern": rule.resource} for rule in agent.permissions
        ]
        blocks.append(f"{agent.id} ({agent.mode})\n  {_json(rules)}")
    return "".join(blocks)


def _installed(cwd: Path, env: Mapping[str, str], release: str) -> OpenCodePack:
    """Not `read_installed`, which gives nothing where no file is installed; OpenCode still lists its own agents."""
    return read_opencode(gather_installed(_project_of(cwd), env), release)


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


def _sources(project: Path, config: Path) -> list[dict[str, object]]:
    """`info` is the file as written, where OpenCode gives it translated to its V2 form."""
    sources: list[dict[str, object]] = []
    for folder in (config, project, project / ".opencode"):
        for path in (folder / name for name in CONFIG_NAMES if (folder / name).is_file()):
            with suppress(InputError):
                sources.append({"type": "document", "path": str(path), "info": parse_jsonc(read_text(path))[0]})
        if folder == config or (folder != project and folder.is_dir()):
            sources.append({"type": "directory", "path": str(folder)})
    return sources


def _plugin_row(plugin: Plugin, project: Path, paths: Mapping[str, Path]) -> tuple[str, str, str]:
    """OpenCode learns a plugin's id by running it. Here it is the first literal `id` in the entry file."""
    if plugin.dest is None:
        return "-", "-", plugin.name
    if plugin.scope == "project":
        path = project / plugin.dest
    elif plugin.dest.startswith(f"{HOME_FOLDER}/"):
        path = paths["config"] / plugin.dest.removeprefix(f"{HOME_FOLDER}/")
    else:
        path = paths["home"] / plugin.dest
    entries = [path, *sorted(path.glob("server.*")), *sorted(path.glob("index.*"))] if plugin.server else []
    texts = (entry.read_text("utf-8", "replace") for entry in entries if entry.is_file())
    found = next(filter(None, map(_PLUGIN_ID.search, texts)), None)
    return found[1] if found else "-", "local", str(path)


def _plugin_table(rows: list[tuple[str, str, str]]) -> str:
    if not rows:
        return "No plugins found\n"
    rows = [("ID", "VERSION", "SOURCE"), *sorted(rows)]
    width = max(len(name) for name, _, _ in rows)
    return "".join(f"{name:<{width}}  {version:<7}  {source}\n" for name, version, source in rows)


def _present(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode() + "\n"
