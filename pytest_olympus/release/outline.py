"""A Markdown document as a flat list of headings, paragraphs and code, each with its line."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pytest_olympus.release.version import Version

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MARKUP = re.compile(r"\]\([^()\s]{0,2000}\)|</?[a-zA-Z][^<>]{0,500}>|[\[\]*`\\]|(?<!\w)_{1,3}|_{1,3}(?!\w)")


class Block(NamedTuple):
    kind: Literal["heading", "prose", "code"]
    text: str
    line: int
    level: int = 0


def read_blocks(text: str) -> list[Block]:
    """What a reader of the rendered page sees: comments and link definitions are left out."""
    blocks = []
    level = 0
    for token in _parser().parse(text):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "inline" and level:
            blocks.append(Block("heading", token.content, line, level))
        elif token.type in ("inline", "html_block"):
            if (shown := _COMMENT.sub(lambda hidden: "\n" * hidden[0].count("\n"), token.content)).strip():
                blocks.append(Block("prose", shown, line))
        elif token.type == "fence":
            blocks.append(Block("code", token.content, line + 1))
        elif token.type == "code_block":
            blocks.append(Block("code", token.content, line))
        level = int(token.tag[1]) if token.type == "heading_open" else 0
    return blocks


def plain(text: str) -> str:
    """The words of some Markdown, without emphasis, link targets and tags."""
    return " ".join(_MARKUP.sub("", text).replace("’", "'").split())


def entry_of(heading: Block, version: Version) -> str | None:
    """The version whose changelog entry a heading opens, "" for the Unreleased entry, or None for other headings."""
    title = plain(heading.text)
    if title.lower().startswith("unreleased"):
        return ""
    named = version.mention.search(title)
    # "Upgrading from 1.2.2" is a part of some other version's entry.
    if named and not re.search(r"\b(from|to|since|with|for|in|on|before|after|than) $", title[: named.start()], re.I):
        return named[1]
    return None


def by_entry(blocks: list[Block], version: Version) -> list[tuple[str | None, Block]]:
    """Each block with the entry that it lies in. Only another entry or a higher heading ends an entry."""
    placed: list[tuple[str | None, Block]] = []
    entry, level = None, 0
    for block in blocks:
        if block.kind == "heading":
            opened = entry_of(block, version)
            # A minor series ("# 1.2") or a title may hold this version's entry as a subsection.
            if opened is not None and (entry is None or block.level <= level or opened == version.number):
                entry, level = opened, block.level
            elif block.level < level:
                entry, level = None, 0
        placed.append((entry, block))
    return placed


def entry_text(changelog: str, version: Version) -> str:
    """The version's entry as it is written, less its heading. Link definitions that it uses come along."""
    lines = changelog.split("\n")
    start, end = None, len(lines)
    for entry, block in by_entry(read_blocks(changelog), version):
        if start is None and entry == version.number:
            is_underlined = not lines[block.line - 1].lstrip().startswith("#")
            start = block.line + block.text.count("\n") + int(is_underlined)
        elif start is not None and entry != version.number:
            end = block.line - 1
            break
    if start is None:
        return ""
    body = "\n".join(lines[start:end]).strip("\n")
    found: dict[str, Any] = {}
    _parser().parse(changelog, found)
    definitions = []
    for label, reference in found.get("references", {}).items():
        first, last = reference["map"]
        if not start <= first < end and f"[{label}]" in body.upper():
            definitions += lines[first:last]
    return "\n".join([body, "", *definitions])


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Inline parsing is most of the cost, and loses the lines.
    return MarkdownIt("commonmark").disable(["inline", "text_join"])
