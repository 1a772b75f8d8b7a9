"""Reads the code blocks of a page of the manual, and makes the files that the page tells its reader to make."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

_INSTRUCTION = re.compile(r"(save|add to|change)\s`([^`]+)`:$", re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    """`verb` and `file` come from the words just above the block, such as "Save `a.md`:" or "Add to `b.yaml`:"."""

    language: str
    text: str
    verb: str | None = None
    file: str | None = None


def blocks(page: Path) -> list[Block]:
    found = []
    above = ""
    for token in MarkdownIt().parse(page.read_text("utf-8")):
        if token.type == "inline":
            above = token.content
        elif token.type == "fence":
            if instruction := _INSTRUCTION.search(above):
                found.append(Block(token.info, token.content, instruction[1].lower(), instruction[2]))
            else:
                found.append(Block(token.info, token.content))
            above = ""
    return found


def apply(block: Block, folder: Path) -> None:
    assert block.file
    path = folder / block.file
    if block.verb == "save":
        text = block.text
    elif block.verb == "add to":
        text = path.read_text("utf-8") + block.text
    else:
        text = _patched(path.read_text("utf-8"), block.text)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="\n")


def _patched(text: str, diff: str) -> str:
    lines = diff.splitlines(keepends=True)
    old = "".join(line[1:] for line in lines if not line.startswith("+"))
    new = "".join(line[1:] for line in lines if not line.startswith("-"))
    if text.count(old) != 1:
        raise ValueError(f"this change does not fit its file:\n{diff}")
    return text.replace(old, new)


def commands(block: Block) -> list[tuple[str, str]]:
    """Each command of a `console` block, with the output that is shown for it."""
    found = []
    for entry in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
        command, _, shown = entry.partition("\n")
        found.append((command, shown))
    return found
