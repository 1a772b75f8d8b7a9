"""Files in an OpenCode folder that were meant to load, and that OpenCode passes over in silence.

Any other file that nothing reads is left to the general rule, in `pack.references.unread`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.layout import HOME_FOLDER
from pytest_olympus.opencode.reader import advice
from pytest_olympus.opencode.reader.plugins import mentions
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, head, starts_like_an_agent

_MARKDOWN_LIKE = re.compile(r"(?:agents?|commands?|modes?)/.*\.(?:(?i:md|markdown|mdx|md\.txt))")
_OTHER_TEXT = re.compile(r"(?:agents?|commands?)/(?:.*/)?[^./]+(?:\.(?:txt|ya?ml))?")
_WRONG_FOLDER = re.compile(r"(?i:sub-?agents?|agents?|commands?)/.*\.md|modes?/.+/.*\.md")
TOOL = re.compile(r"tools?/[^/]+\.[jt]s")
_DEFINES_TOOL = re.compile(rb"@opencode-ai/plugin|^export default \{(?s:.){0,4000}?\bexecute\b", re.MULTILINE)
_CONFIG_LIKE = re.compile(r"config\.jsonc?|\.?opencode\.(?:jsonc?|json5|ya?ml|toml)")
_SETTINGS = re.compile(rb"opencode\.ai/config|\b(?:agents?|permissions?|mcp|instructions)\W?\s*[:=]\s*[\[{\n]")


def strays(files: Sequence[PackFile], folder: str, *, has_cli_settings: bool) -> Iterator[Finding]:
    """`files` are those in `folder` that nothing has read."""
    for file in files:
        inside = file.dest.removeprefix(f"{folder}/")
        if _WRONG_FOLDER.fullmatch(inside) and starts_like_an_agent(file):
            problem = "OpenCode reads only the folders agents and commands, and the top of modes. Move it"
        elif _MARKDOWN_LIKE.fullmatch(inside) or (_OTHER_TEXT.fullmatch(inside) and starts_like_an_agent(file)):
            problem = "OpenCode reads only files that end in .md, in lower case. Rename it"
        elif TOOL.fullmatch(inside) and mentions([file], _DEFINES_TOOL):
            problem = f"OpenCode 2 does not load a tools folder. {advice.TOOL_IN_PLUGIN}"
        elif _CONFIG_LIKE.fullmatch(inside) and _SETTINGS.search(head(file)):
            problem = "OpenCode reads only opencode.json and opencode.jsonc. Rename it"
        else:
            yield from _for_another_place(file, inside, has_cli_settings)
            continue
        yield codes.FILE_UNREAD.error(f"this file is never read: {problem}", file.name)


def _for_another_place(file: PackFile, inside: str, has_cli_settings: bool) -> Iterator[Finding]:
    """Only warnings, since an installer or the user may copy the file to where it is read."""
    is_misplaced = inside == "cli.json" and file.scope == "project"
    # Beside a cli.json, a tui.json may be there for line 1.
    if is_misplaced or (inside in ("tui.json", "tui.jsonc") and not has_cli_settings):
        message = f"this file is not read. OpenCode 2 takes its terminal's settings from ~/{HOME_FOLDER}/cli.json alone"
        yield codes.FILE_UNREAD.warning(message, file.name)
    elif inside == "AGENTS.md":
        message = "in a project, OpenCode starts with the AGENTS.md at the top. Move this, or list it in `instructions`"
        yield codes.FILE_UNREAD.warning(message, file.name)
