"""Holds a prompt to the headings that `expect` asks of it."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Sequence

from pytest_olympus.formats.documents import did_you_mean


def missing_sections(prompt: str | None, wanted: Sequence[str], where: str) -> Iterator[tuple[str, str]]:
    """A difference for each heading that the prompt lacks, or that has nothing under it."""
    if not wanted:
        return
    has_text = _sections(prompt or "")
    for heading in wanted:
        title = _title(heading)
        if title not in has_text:
            yield "sections", f"has no section {heading!r} in its prompt {where}.{did_you_mean(title, has_text)}"
        elif not has_text[title]:
            yield "sections", f"has nothing under the heading {heading!r} in its prompt {where}"


def _sections(prompt: str) -> dict[str, bool]:
    """Each heading, and whether any text lies under it or under its subheadings."""
    from markdown_it import MarkdownIt

    # A prompt that is indented as a whole, as in a TOML string, would be one block of code.
    tokens = MarkdownIt("commonmark").disable(["inline", "text_join"]).parse(inspect.cleandoc(prompt))
    has_text: dict[str, bool] = {}
    enclosing: dict[str, str] = {}
    for index, token in enumerate(tokens):
        opener = tokens[index - 1]
        if opener.type == "heading_open":
            enclosing = {tag: title for tag, title in enclosing.items() if tag < opener.tag}
            enclosing[opener.tag] = _title(token.content)
            has_text.setdefault(enclosing[opener.tag], False)
        elif token.content.strip():
            has_text |= dict.fromkeys(enclosing.values(), True)
    return has_text


def _title(heading: str) -> str:
    return " ".join(heading.strip("#*_ ").casefold().split())
