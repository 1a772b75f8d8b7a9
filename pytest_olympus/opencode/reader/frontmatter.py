"""Splits a Markdown file into frontmatter and body, as OpenCode does for agents, commands and skills."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import PastLimit
from pytest_olympus.formats.jsonc import parse_jsonc
from pytest_olympus.formats.lines import Items, Table
from pytest_olympus.opencode.reader.values import trim
from pytest_olympus.opencode.reader.yaml_dialect import parse_yaml
from pytest_olympus.pack import codes

_FENCED = re.compile(r"---\r?\n(.*?)\r?\n---", re.DOTALL)
_TOP_LEVEL_PAIR = re.compile(r"([a-zA-Z_][a-zA-Z0-9_]*)\s*:([^\r\u2028\u2029]*)")
_LEADING_COMMENTS = re.compile(r"(?:\s*+<!--.*?-->)*+\s*+", re.DOTALL)
_FENCE_LIKE = re.compile(r"\W?[-–—+]{2,}\w*|[–—]")
_KEY = re.compile(r"[\"']?([\w-]+)[\"']?\s*[:=]")
_NO_BREAK = re.compile(r"(?:[ -]*+|[^:]*+:)\xa0|[^:]*+(?<=\xa0):")
_NO_BREAK_INDENT = re.compile(r"[ -]*+\xa0.*:")
_BLOCK_OF_TEXT = re.compile(r"^( *+)[\w-]++: ++[|>].*+(?:\n(?:\1 .*+|[ \r]*+$))*+", re.MULTILINE)
_HEAD_LINES = 12


@dataclass(frozen=True)
class Markdown:
    """`data` is what the frontmatter holds: empty if there is none, and not always a mapping.

    `repaired` has the lines whose values OpenCode took as text, to get past a YAML error.
    """

    text: str
    data: object
    body: str
    fenced: bool = True
    closed: bool = True
    repaired: tuple[int, ...] = ()

    @property
    def table(self) -> Table:
        return self.data if isinstance(self.data, Table) else Table()


def decode(content: bytes) -> str:
    """OpenCode reads any bytes as UTF-8, and never refuses a file for its encoding."""
    return content.decode("utf-8-sig", "replace")


def is_utf16(text: str) -> bool:
    return text[:8].count("\0") > 1


def parse_markdown(text: str) -> Markdown:
    """Raises `InputError`, with the line, where OpenCode would drop the file."""
    try:
        return _split(text)
    except PastLimit:
        raise
    except InputError:
        repaired, origins = _repair_colons(text)
        if repaired == text:
            raise
    try:
        markdown = _split(repaired)
    except InputError as error:
        raise type(error)(error.problem, line=origins[min(error.line or 1, len(origins) - 1)]) from None
    _renumber(markdown.data, origins, set())
    changed = tuple(line for line, following in pairwise(origins) if line == following)
    return Markdown(text, markdown.data, markdown.body, repaired=changed)


def has_colon_to_mend(text: str) -> bool:
    """Whether OpenCode's second try at a file would differ from its first."""
    return _repair_colons(text)[0] != text


def _split(text: str) -> Markdown:
    text = text.removeprefix("\ufeff")
    if not text.startswith("---") or text.startswith("----"):
        return Markdown(text, Table(), text, fenced=False)
    opening, newline, _ = text[3:].partition("\n")
    if not newline:
        return Markdown(text, Table(), "", closed=False)
    language = trim(opening)
    start = 3 + len(opening) if language else 3
    matter, fence, body = text[start:].partition("\n---")
    data: object = None
    if any(trim(line) and not trim(line).startswith("#") for line in matter.split("\n")):
        if language.lower() in ("", "yaml", "yml"):
            data = parse_yaml(matter)
        elif language == "json":
            data = parse_jsonc(matter)[0]
        else:
            raise InputError(f"text follows the opening ---; move {language[:40]!r} to the next line", line=1)
    return Markdown(
        text, Table() if data is None else data, body.removeprefix("\r").removeprefix("\n"), closed=bool(fence)
    )


def _repair_colons(text: str) -> tuple[str, list[int]]:
    """OpenCode's second try: each unquoted top-level value with a colon in it becomes a block of text.

    Also returns, for each line number of the new text, the line that it came from.
    """
    fenced = _FENCED.match(text)
    if not fenced:
        return text, []
    lines: list[str] = []
    origins = [0, 1]
    for number, line in enumerate(re.split(r"\r?\n", fenced[1]), 2):
        pair = _TOP_LEVEL_PAIR.fullmatch(line)
        value = trim(pair[2]) if pair else ""
        new = [line]
        if pair and ":" in value and value[0] not in "\"'":
            new = [f"{pair[1]}: |-", f"  {value}"]
        lines += new
        origins += [number] * len(new)
    return text[: fenced.start(1)] + "\n".join(lines) + text[fenced.end(1) :], origins


def _renumber(value: object, origins: list[int], done: set[int]) -> None:
    if not isinstance(value, Table | Items) or id(value) in done:
        return
    done.add(id(value))
    if isinstance(value, Table):
        value.line = origins[value.line]
        value.lines = {key: origins[line] for key, line in value.lines.items()}
    else:
        value.lines = [origins[line] for line in value.lines]
    for inner in value.values() if isinstance(value, Table) else value:
        _renumber(inner, origins, done)


def misreadings(markdown: Markdown, file: str, keys: Collection[str], outcome: str) -> Iterator[Finding]:
    """Where OpenCode loads the file, but not as it was meant. `outcome` says what comes of unread frontmatter."""
    text = markdown.text
    if is_utf16(text):
        yield codes.FRONTMATTER_UNREAD.error(f"the file is UTF-16, so {outcome}. Save it as UTF-8", file, 1)
        return
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        message = "some characters are lost: they are not UTF-8, or were saved as U+FFFD. Retype them in UTF-8"
        yield codes.TEXT_CHANGED.warning(message, file, line)
    if not markdown.closed and "\r" in text and "\n" not in text:
        yield codes.FRONTMATTER_UNREAD.error(f"lines end in a bare CR, so {outcome}. Save it with LF or CRLF", file, 1)
    elif not markdown.closed:
        yield codes.FRONTMATTER_UNREAD.error(
            "the frontmatter has no closing ---, so the body is empty. Add it", file, 1
        )
    elif not isinstance(markdown.data, Table):
        message = f"the frontmatter is not `key: value` lines, so {outcome}. Put a space after each colon"
        yield codes.FRONTMATTER_UNREAD.error(message, file, 2)
    elif (offset := _stray_frontmatter(markdown, keys)) is not None:
        line = text.count("\n", 0, len(text) - len(markdown.body) + offset) + 1
        if markdown.table:
            message = "these keys follow the closing ---, so they are read as body text. Move them above it"
        else:
            message = f"the frontmatter does not open with --- on the very first line, so {outcome}. Move it there"
        yield codes.FRONTMATTER_UNREAD.error(message, file, line)
    if isinstance(description := markdown.table.get("description"), str) and description:
        line = markdown.table.line_of("description")
        written = text.split("\n", line)[:line][-1].partition(":")[2].lstrip()
        if written.startswith(description) and re.match(r" +#\w", written[len(description) :]):
            yield codes.TEXT_CHANGED.warning("the description is cut at ` #`. Put it in quotes", file, line)


def no_break_spaces(text: str, file: str, found: Collection[Finding]) -> Iterator[Finding]:
    """Pasted text has them where YAML wants a space. They move a key, or are the unseen cause of another finding."""
    failed, lines = any(not finding.warning for finding in found), {finding.line for finding in found}
    if "\xa0" in text and text.startswith("---"):
        keys = _BLOCK_OF_TEXT.sub(lambda block: "\n" * block[0].count("\n"), text.partition("\n---")[0])
        for number, line in enumerate(keys.split("\n"), 1):
            if _NO_BREAK_INDENT.match(line) or ((failed or number in lines) and _NO_BREAK.match(line)):
                message = "this line has a no-break space, which YAML takes for a letter. Type a plain space"
                yield codes.SETTING_LOST.error(message, file, number)


def _stray_frontmatter(markdown: Markdown, keys: Collection[str]) -> int | None:
    """Where the body begins with what was meant as frontmatter: a known key at once, or beside a line of dashes."""
    comments = _LEADING_COMMENTS.match(markdown.body)
    offset = comments.end() if comments else 0
    fence = key = None
    for index, line in enumerate(markdown.body[offset : offset + 4096].splitlines(keepends=True)):
        name = _KEY.match(line.strip())
        if _FENCE_LIKE.fullmatch(line.strip()):
            fence = offset
        elif name and name[1] in keys:
            if not index and not markdown.fenced:
                return offset
            key = offset if key is None else key
        elif key is None and (index >= _HEAD_LINES or (markdown.table and not name) or (index and "```" in line)):
            return None
        if key is not None and fence is not None:
            return min(key, fence)
        offset += len(line)
    return None
