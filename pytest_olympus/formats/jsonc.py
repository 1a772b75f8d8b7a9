"""JSON with comments and trailing commas, read with the line of each key."""

from __future__ import annotations

import json
import re
from typing import NoReturn

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import MAX_DEPTH, TOO_DEEP, PastLimit
from pytest_olympus.formats.lines import Items, Table

_TOKEN = re.compile(
    r"""(?:[ \t\r\n]++|//[^\r\n]*+|/\*.*?\*/)*+
        ( "(?:[^"\\\n]++|\\.)*+" | [\w.+-]++ | . | )""",
    re.DOTALL | re.VERBOSE,
)
_SCALAR = re.compile(r'".+|true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?', re.DOTALL)


def parse_jsonc(text: str) -> tuple[object, list[tuple[str, int]]]:
    """The value, and the key and line of each entry that a later one replaced. Raises `InputError`."""
    parser = _Parser(text)
    value = parser.value(1)
    if parser.token:
        parser.fail("the end of the file")
    return value, parser.replaced


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, _TOKEN.finditer(text)
        self.token, self.at, self.line = "", 0, 1
        self.replaced: list[tuple[str, int]] = []
        self._advance()

    def value(self, depth: int) -> object:
        if depth > MAX_DEPTH:
            raise PastLimit(TOO_DEEP, line=self.line)
        if self.token not in ("{", "["):
            return self._scalar()
        closer = "}" if self.token == "{" else "]"
        table, items = Table(self.line), Items()
        self._advance()
        while self.token != closer:
            line = self.line
            if closer == "]":
                items.put(self.value(depth + 1), line)
            else:
                key = self._key()
                value = self.value(depth + 1)
                if key in table and table[key] != value:
                    self.replaced.append((key, table.lines[key]))
                table.put(key, value, line)
            if self.token == ",":
                self._advance()
            elif self.token != closer:
                self.fail(f"a comma or {closer}")
        self._advance()
        return table if closer == "}" else items

    def fail(self, wanted: str) -> NoReturn:
        # The token is not quoted in full, since it may be a key to a provider.
        found = f"{self.token[0]!r}" if self.token else "the end of the file"
        raise InputError(f"expected {wanted}, found {found}", line=self.line)

    def _key(self) -> str:
        if not self.token.startswith('"'):
            self.fail("a key in double quotes")
        key = str(self._scalar())
        if self.token != ":":
            self.fail("a colon")
        self._advance()
        return key

    def _scalar(self) -> object:
        if not _SCALAR.fullmatch(self.token):
            self.fail("a value")
        try:
            value = json.loads(self.token, parse_int=float)
        except ValueError:
            raise InputError("a string holds a bad escape or a control character", line=self.line) from None
        self._advance()
        if isinstance(value, str):
            return value if value.isascii() else value.encode("utf-8", "replace").decode()
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def _advance(self) -> None:
        match = next(self.tokens, None)
        start, self.token = (match.start(1), match[1]) if match else (len(self.text), "")
        self.line += self.text.count("\n", self.at, start)
        self.at = start
