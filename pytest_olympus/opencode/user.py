"""What someone who uses OpenCode has, for the installer checks."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping
from itertools import product

from pytest_olympus.installers.belongings import MARK, Belonging, Need, json_text
from pytest_olympus.installers.runtime import COMMENT, ConfigForm
from pytest_olympus.opencode.layout import HOME_FOLDER
from pytest_olympus.pack.config.installer import InstallScope

_HOME = f"home/{HOME_FOLDER}"
_DATA = "home/.local/share/opencode"
_PROMPT = f"---\ndescription: The user's own.\n---\nHelp {MARK}.\n"
_SKILL = f"---\nname: users-own\ndescription: The user's own.\n---\n{MARK}\n"
_MODULE = f'export default {{ id: "{MARK}", setup() {{}} }};\n'
_SETTINGS = {"$schema": "https://opencode.ai/config.json", "username": f"Zoë {MARK}", "instructions": ["docs/*.md"]}
# A pattern that strips comments also eats the address, and what lies between the two globs.
_WITH_COMMENTS = f"""// {COMMENT}
{{
  "$schema": "https://opencode.ai/config.json",
  /* who I am */
  "username": "Zoë {MARK}", // as the team knows me
  "instructions": ["docs/*.md", "packages/**/NOTES.md"]
}}
"""
_WITH_TRAILING_COMMAS = f"""{{
  "username": "Zoë {MARK}",
  "instructions": [
    "docs/*.md",
  ],
}}"""


def belongings() -> Iterator[Belonging]:
    for folder in ("project/.opencode", _HOME):
        # OpenCode reads each of these folders under its singular name too.
        for name in ("agents/users-own.md", "agent/users-older.md", "commands/users-own.md", "command/users-older.md"):
            yield Belonging(f"{folder}/{name}", _PROMPT, Need.READ)
        yield Belonging(f"{folder}/skills/users-own/SKILL.md", _SKILL, Need.READ)
        yield Belonging(f"{folder}/skill/users-older/SKILL.md", _SKILL.replace("users-own", "users-older"), Need.READ)
        for name in ("plugins/users-own.js", "plugin/users-older.js", "tools/users-own.js", "tool/users-older.js"):
            yield Belonging(f"{folder}/{name}", _MODULE)
        yield Belonging(f"{folder}/themes/users-own.json", json_text({"defs": {MARK: "#102030"}}))
        yield Belonging(f"{folder}/package.json", json_text({"dependencies": {MARK: "^1"}}))
    for folder in ("project", _HOME):
        yield Belonging(f"{folder}/opencode.json", json_text(_SETTINGS), Need.READ)
        yield Belonging(f"{folder}/AGENTS.md", f"# Orders\n\nRun the tests of {MARK}.\n", Need.READ)
    yield Belonging(f"{_HOME}/tui.json", json_text({"theme": MARK}))
    for name in ("auth.json", "mcp-auth.json"):
        yield Belonging(f"{_DATA}/{name}", json_text({"users-own": {"note": MARK}}), Need.IN_PLACE, 0o600)
    yield Belonging(f"{_DATA}/opencode.db", f"{MARK}\n", Need.IN_PLACE)
    yield Belonging(f"{_DATA}/storage/session/global/ses_own.json", json_text({"title": MARK}), Need.IN_PLACE)
    yield Belonging("home/.local/state/opencode/prompt-history.jsonl", f'{{"input": "{MARK}"}}\n', Need.IN_PLACE)


def config_forms(scope: InstallScope, written: Mapping[str, object]) -> Iterator[list[ConfigForm]]:
    """OpenCode takes comments and trailing commas under either file name."""
    folders = ["project", _HOME] if scope == "project" else [_HOME]
    for place in written:
        if posixpath.basename(place) in ("opencode.json", "opencode.jsonc"):
            folders.append(posixpath.dirname(place))
    for folder in dict.fromkeys(folders):
        yield [
            ConfigForm(f"{folder}/opencode.json", _WITH_COMMENTS, "with comments"),
            ConfigForm(f"{folder}/opencode.jsonc", _WITH_COMMENTS, "with comments"),
            ConfigForm(f"{folder}/opencode.json", _WITH_TRAILING_COMMAS, "with trailing commas"),
            ConfigForm(f"{folder}/opencode.jsonc", _WITH_TRAILING_COMMAS, "with trailing commas"),
        ]


def configs_below(place: str) -> list[str]:
    """OpenCode reads all the configs of a scope in this order, and the last value of a key wins."""
    for folders in (["project", "project/.opencode"], [_HOME]):
        order = [f"{folder}/{name}" for folder, name in product(folders, ("opencode.json", "opencode.jsonc"))]
        if place in order:
            return order[: order.index(place)]
    return []
