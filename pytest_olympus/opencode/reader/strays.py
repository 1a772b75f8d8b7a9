"""Files in an OpenCode folder that were meant to load, and that OpenCode passes over in silence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader import advice
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, head, starts_like_an_agent

_MARKDOWN_LIKE = re.compile(r"(?:agents?|commands?|modes?)/.*\.(?:(?i:md|markdown|mdx|md\.txt))")
_OTHER_TEXT = re.compile(r"(?:agents?|commands?)/(?:.*/)?[^./]+(?:\.(?:txt|ya?ml))?")
_WRONG_FOLDER = re.compile(r"(?i:sub-?agents?|agents?|commands?)/.*\.md|modes?/.+/.*\.md")
TOOL = re.compile(r"tools?/[^/]+\.[jt]s")
_CONFIG_LIKE = re.compile(r"config\.jsonc?|\.?opencode\.(?:jsonc?|json5|ya?ml|toml)")
_SETTINGS = re.compile(rb"opencode\.ai/config|\b(?:agents?|permissions?|mcp|instructions)\W?\s*[:=]\s*[\[{\n]")


def strays(files: Sequence[PackFile], folder: str) -> Iterator[Finding]:
    """`files` are those in `folder` that nothing has read."""
    for file in files:
        inside = file.dest.removeprefix(f"{folder}/")
        if _WRONG_FOLDER.fullmatch(inside) and starts_like_an_agent(file):
            problem = "OpenCode reads only the folders agents and commands, and the top of modes. Move it"
        elif _MARKDOWN_LIKE.fullmatch(inside) or (_OTHER_TEXT.fullmatch(inside) and starts_like_an_agent(file)):
            problem = "OpenCode reads only files that end in .md, in lower case. Rename it"
        elif TOOL.fullmatch(inside) and b"@opencode-ai/plugin" in head(file):
            problem = f"OpenCode 2 does not load a tools folder. {advice.TOOL_IN_PLUGIN}"
        elif _CONFIG_LIKE.fullmatch(inside) and _SETTINGS.search(head(file)):
            problem = "OpenCode reads only opencode.json and opencode.jsonc. Rename it"
        else:
            continue
        yield codes.FILE_UNREAD.error(f"this file is never read: {problem}", file.name)
