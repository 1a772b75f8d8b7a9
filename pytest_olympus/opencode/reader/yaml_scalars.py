"""The scalar half of OpenCode's YAML dialect: a cursor over the text, and the types of unquoted words."""

from __future__ import annotations

import math
import re
from typing import NoReturn

from pytest_olympus.errors import InputError

END = "\0"
BLANK = " \t\n\0"

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_GAP = re.compile(r"[ \t\n]*")
_GAP_AND_COMMENTS = re.compile(r"(?:[ \t\n]++|#[^\n\0]*+)*+")
_SPACES = re.compile(" *")
_REST_OF_LINE = re.compile(r"[^\n\0]*")
_BLOCK_HEADER = re.compile(r"([-+][1-9]?|[1-9][-+]?|)(?:[ \t]+(?:#[^\n]*)?)?(?=\n)")
_WORDS = r"(?:[^ \t\n\0:{0}]++|:(?![ \t\n\0{0}])|[ \t]++(?![#\n\0{0}]|:[ \t\n\0{0}]))*+"
_PLAIN_LINE = {False: re.compile(_WORDS.format("")), True: re.compile(_WORDS.format(r",\[\]{}"))}
_QUOTED_RUN = {"'": re.compile(r"[^'\x00-\x08\n-\x1f]*"), '"': re.compile(r'[^"\\\x00-\x08\n-\x1f]*')}
_HEX_ESCAPE = re.compile(r"x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}")
_ESCAPES = dict(zip('0abt\tnvfre "/\\N_LP', '\0\a\b\t\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029', strict=True))

_CONSTANTS = {"~": None} | {
    spell(word): value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spell in (str.lower, str.upper, str.title)
}
_NUMBER = re.compile(
    r"""[-+]?(?: 0b_*(?P<b>[01][01_]*) | 0x_*(?P<x>[0-9a-fA-F][0-9a-fA-F_]*) | (?P<o>0[0-7_]*)
               | (?P<sixty>(?:[1-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?|0[0-9_]*(?::[0-5]?[0-9])+\.[0-9_]*))
               | (?:0|[1-9][0-9_]*)(?:\.[0-9_]*)?(?:[eE][-+]?[0-9]+)? | (?P<odd>\.(?:inf|Inf|INF)) )
        | \._*[0-9][0-9_]*(?:[eE][-+]?[0-9]+)? | (?P<nan>\.(?:nan|NaN|NAN))""",
    re.VERBOSE,
)
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?",
    re.ASCII,
)


class Date:
    """A timestamp. Nothing in a pack takes one, so only its kind matters."""


def typed(word: str) -> object:
    """The value of an unquoted scalar. `yes`, `no`, `on` and `off` are text here, unlike in PyYAML."""
    if word in _CONSTANTS:
        return _CONSTANTS[word]
    if word[0] not in "0123456789+-." or word[-1] == "_":
        return word
    if number := _NUMBER.fullmatch(word):
        value = _magnitude(number) * (-1 if word[0] == "-" else 1)
        return int(value) if value.is_integer() else value
    return Date() if _DATE.fullmatch(word) else word


def _magnitude(number: re.Match[str]) -> float:
    if number["odd"] or number["nan"] or len(number[0]) > 200:
        return math.inf
    for group, base in (("b", 2), ("x", 16), ("o", 8)):
        if number[group]:
            return float(int(number[group].replace("_", ""), base))
    value = 0.0
    for part in number[0].lstrip("+-").replace("_", "").split(":"):
        value = value * 60 + float(part)
    return value


class Cursor:
    """A place in the text. `indent` is the number of spaces that begin the current line."""

    def __init__(self, text: str, line: int) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = text.removesuffix("\n") + "\n" + END * 2
        self.at = self.line_start = 0
        self.line = line
        self.indent = self._run(_SPACES, 0)
        if END in text:
            self.fail("it holds a null byte")

    @property
    def char(self) -> str:
        return self.text[self.at]

    def fail(self, problem: str, line: int | None = None) -> NoReturn:
        raise InputError(problem, line=line or self.line)

    def at_mark(self, mark: str) -> bool:
        """Whether `mark` is here with a blank after it, which makes it syntax and not text."""
        return self.text[self.at] == mark and self.text[self.at + 1] in BLANK

    def at_document_mark(self) -> bool:
        at = self.at
        return at == self.line_start and self.text.startswith(("---", "..."), at) and self.text[at + 3] in BLANK

    def skip(self, comments: bool = True) -> int:
        """Move to the next token, and return the number of line breaks passed."""
        start = self.at
        if self.text[start] not in " \t\n#":
            return 0
        self.at = self._run(_GAP_AND_COMMENTS if comments else _GAP, start)
        if breaks := self.text.count("\n", start, self.at):
            self.line += breaks
            self.line_start = self.text.rindex("\n", start, self.at) + 1
            self.indent = self._run(_SPACES, self.line_start) - self.line_start
        return breaks

    def plain(self, indent: int, in_flow: bool) -> str:
        """An unquoted scalar, or "" if none starts here. It goes on over lines indented by `indent` or more."""
        first, second = self.char, self.text[self.at + 1]
        if first in " \t\n\0,[]{}#&*!|>'\"%@`" or (
            first in "?-" and (second in BLANK or (in_flow and second in ",[]{}"))
        ):
            return ""
        parts: list[str] = []
        while not self.at_document_mark() and self.char != "#":
            end = self._run(_PLAIN_LINE[in_flow], self.at)
            if end == self.at:
                break
            parts.append(self._printable(self.text[self.at : end]))
            self.at = end
            if self.text[end] not in " \t\n":
                return "".join(parts)
            here = (self.at, self.line, self.line_start, self.indent)
            breaks = self.skip(comments=False)
            if not breaks or self.indent < indent:
                self.at, self.line, self.line_start, self.indent = here
                return "".join(parts)
            parts.append(_folded(breaks))
        return "".join(parts[:-1])

    def quoted(self) -> str:
        quote, line, parts = self.char, self.line, []
        self.at += 1
        while True:
            end = self._run(_QUOTED_RUN[quote], self.at)
            parts.append(self.text[self.at : end])
            self.at = end
            if self.char == quote:
                self.at += 1
                if quote == '"' or self.char != "'":
                    # Two escapes may be the halves of one character.
                    return "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                parts.append("'")
                self.at += 1
            elif self.char == "\n":
                parts.append(_folded(self.skip(comments=False)))
            elif self.char == "\\":
                parts.append(self._escape())
            else:
                self.fail("a quote is never closed" if self.char == END else "it holds a control character", line)

    def block(self, indent: int) -> str:
        """A `|` or `>` scalar, whose lines are indented by `indent` or more."""
        folds = self.char == ">"
        header = _BLOCK_HEADER.match(self.text, self.at + 1)
        if not header:
            self.fail(f"text follows {self.char} on its line; put the value in quotes")
        digit = header[1].strip("+-")
        indent, known = (indent + int(digit) - 1, True) if digit else (indent, False)
        self.at = header.end()
        parts: list[str] = []
        breaks, verbatim = 0, False
        while True:
            self.line, self.line_start = self.line + 1, self.at + 1
            spaces = self._run(_SPACES, self.line_start) - self.line_start
            indent = indent if known else max(indent, spaces)
            self.indent = min(spaces, indent)
            self.at = self.line_start + self.indent
            if self.char == "\n":
                breaks += 1
                continue
            if self.indent < indent or self.char == END:
                break
            was_verbatim, verbatim = verbatim, self.char in " \t"
            joined = parts and folds and not verbatim and not was_verbatim
            parts.append(_folded(breaks) if joined else "\n" * breaks)
            end = self._run(_REST_OF_LINE, self.at)
            parts.append(self._printable(self.text[self.at : end]))
            self.at, breaks, known = end, 1, True
        text = "".join(parts)
        if "+" in header[1]:
            return text + "\n" * breaks
        if "-" in header[1] or not parts:
            return text
        return f"{text}\n"

    def _escape(self) -> str:
        self.at += 1
        if self.char == "\n":
            self.skip(comments=False)
            return ""
        if code := _HEX_ESCAPE.match(self.text, self.at):
            self.at = code.end()
            return chr(int(code[0][1:], 16))
        if self.char not in _ESCAPES:
            self.fail(f"\\{self.char} is not an escape; use single quotes, or double the backslash")
        self.at += 1
        return _ESCAPES[self.text[self.at - 1]]

    def _printable(self, text: str) -> str:
        if _UNPRINTABLE.search(text):
            self.fail("it holds a control character")
        return text

    def _run(self, pattern: re.Pattern[str], start: int) -> int:
        match = pattern.match(self.text, start)
        return match.end() if match else start


def _folded(breaks: int) -> str:
    return " " if breaks == 1 else "\n" * (breaks - 1)
