"""What someone who uses Codex has, for the installer checks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from pytest_olympus.codex.layout import HOME_FOLDER
from pytest_olympus.formats.toml_text import toml_document
from pytest_olympus.installers.belongings import MARK, Belonging, Need, json_text
from pytest_olympus.installers.runtime import COMMENT, ConfigForm
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.files import SHARED_SKILLS

_HOME = f"home/{HOME_FOLDER}"
_ROLE = f'name = "users-own"\ndescription = "The user\'s own."\ndeveloper_instructions = "Help {MARK}."\n'
_SKILL = f"---\nname: {{}}\ndescription: The user's own.\n---\n{MARK}\n"
_HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": f"echo {MARK}"}]}]}}
_TOP = f'# {COMMENT}\ncompact_prompt = "Résumé for {MARK}"\n'
_COMMON_TABLES = {
    "[features]": "shell_snapshot = true",
    "[mcp_servers.users-own]": 'command = "unused"\nargs = ["--port", "1"]\nenabled = false',
    '[projects."/srv/orders"]': 'trust_level = "trusted"',
    "[shell_environment_policy]": 'inherit = "core"',
    "[tui]": "animations = false",
}


def belongings() -> Iterator[Belonging]:
    for top in ("project", "home"):
        folder = f"{top}/{HOME_FOLDER}"
        yield Belonging(f"{folder}/config.toml", _TOP + _table("[mcp_servers.users-own]"), Need.READ)
        yield Belonging(f"{folder}/agents/users-own.toml", _ROLE, Need.READ)
        yield Belonging(f"{top}/{SHARED_SKILLS}/users-own/SKILL.md", _SKILL.format("users-own"), Need.READ)
        yield Belonging(f"{folder}/skills/users-older/SKILL.md", _SKILL.format("users-older"), Need.READ)
        yield Belonging(f"{folder}/hooks.json", json_text(_HOOKS), Need.READ)
        yield Belonging(f"{folder}/hooks/users-own.sh", f"#!/bin/sh\necho {MARK}\n", mode=0o755)
        yield Belonging(f"{folder}/rules/default.rules", f'prefix_rule(pattern = ["{MARK}"], decision = "allow")\n')
        yield Belonging(f"{top}/.agents/plugins/marketplace.json", json_text({"name": MARK, "plugins": []}))
    yield Belonging("project/AGENTS.md", f"# Orders\n\nRun the tests of {MARK}.\n", Need.READ)
    yield Belonging(f"{_HOME}/AGENTS.md", f"Call me {MARK}.\n", Need.READ)
    yield Belonging(f"{_HOME}/users-own.config.toml", f'compact_prompt = "{MARK}"\n')
    yield Belonging(f"{_HOME}/prompts/users-own.md", f"Review {MARK}.\n")
    yield Belonging(f"{_HOME}/plugins/cache/users-own/notes/local/README.md", f"{MARK}\n")
    yield Belonging(f"{_HOME}/memories/MEMORY.md", f"{MARK}\n", Need.IN_PLACE)
    yield Belonging(f"{_HOME}/auth.json", json_text({"auth_mode": "apikey", "note": MARK}), Need.IN_PLACE, 0o600)
    yield Belonging(f"{_HOME}/.credentials.json", json_text({"users-own": {"note": MARK}}), Need.IN_PLACE, 0o600)
    for name in ("history.jsonl", "sessions/2026/01/05/rollout-users-own.jsonl", "archived_sessions/rollout-old.jsonl"):
        yield Belonging(f"{_HOME}/{name}", f'{{"text": "{MARK}"}}\n', Need.IN_PLACE)
    yield Belonging(f"{_HOME}/state_5.sqlite", f"{MARK}\n", Need.IN_PLACE)


def config_forms(scope: InstallScope, written: Mapping[str, object]) -> Iterator[list[ConfigForm]]:
    """A project's installer may write in the home's config too, as to trust the project."""
    if scope == "project":
        yield _forms_at(f"project/{HOME_FOLDER}/config.toml", written)
    yield _forms_at(f"{_HOME}/config.toml", written)


def _forms_at(place: str, written: Mapping[str, object]) -> list[ConfigForm]:
    """A line that is appended to TOML joins whichever table comes last, and a header may be written only once."""
    forms = []
    for last in _COMMON_TABLES:
        others = "".join(_table(header) for header in _COMMON_TABLES if header != last)
        forms.append(ConfigForm(place, _TOP + others + _table(last), f"that ends in {last}"))
    forms.append(ConfigForm(place, _TOP.rstrip("\n"), "with no final newline"))
    headers = _headers(written.get(place))
    if headers:
        tables = "".join(map(_table, headers))
        mine = "[mcp_servers.users-own]"
        forms.append(ConfigForm(place, _TOP + tables + _table(mine), f"that has {', '.join(headers[:3])} already"))
        forms.append(ConfigForm(place, _TOP + _table(mine) + tables, f"that ends in {headers[-1]}"))
    return forms


def _table(header: str) -> str:
    """A table for which we know no setting of the user's has only a comment, as when one was switched off."""
    return f"\n{header}\n{_COMMON_TABLES.get(header, '# nothing for now')}\n"


def _headers(config: object) -> list[str]:
    """Those of the top-level tables that the installer writes. One below, such as a server's, is the pack's own."""
    if not isinstance(config, Mapping):
        return []
    return [toml_document({key: {}}).strip() for key, value in config.items() if isinstance(value, Mapping)]
