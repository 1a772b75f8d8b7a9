"""Finds the tool calls in the JavaScript of a code-mode `exec` call, without running it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?|[\w$]+|=>|&&|\|\||\S""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_BRANCHES = {"if", "?", "&&", "||", "try", "catch", "for", "while", "=>", "function", "switch", "return", "exit"}
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}

COMPUTED = object()
"""Stands for an argument whose value only running the script would show."""


@dataclass(frozen=True)
class Script:
    """Each call is a tool's name and its argument. The name is `None` where the script hides it.

    In a `straight` script that completes, every call ran exactly once.
    """

    calls: list[tuple[str | None, Any]]
    straight: bool


def read_script(source: str) -> Script:
    tokens = [token for token in _TOKEN.findall(source) if not token.startswith(("//", "/*"))]
    tokens += [""] * 4  # so that looking ahead never passes the end
    calls: list[tuple[str | None, Any]] = []
    for index, token in enumerate(tokens):
        if token == "tools" and tokens[index + 1] != ":":
            if tokens[index + 1] == "." and tokens[index + 3] == "(":
                calls.append((tokens[index + 2], _argument(tokens, index + 4)))
            else:
                calls.append((None, COMPUTED))
        elif token == "eval" or (token.startswith("`") and "${" in token and "tools" in token.partition("${")[2]):
            calls.append((None, COMPUTED))
    return Script(calls, _BRANCHES.isdisjoint(tokens))


def _argument(tokens: list[str], index: int) -> Any:
    if tokens[index] != "{":
        return _literal(tokens[index]) if tokens[index + 1] == ")" else COMPUTED
    fields = {}
    index += 1
    while tokens[index] != "}":
        if tokens[index + 1] != ":":
            return COMPUTED
        key = tokens[index]
        if key[0] in "'\"":
            key = _literal(key)
        start = index = index + 2
        depth = 0
        while depth or tokens[index] not in (",", "}"):
            if tokens[index] in ("", "tools"):
                return COMPUTED
            depth += _NESTING.get(tokens[index], 0)
            index += 1
        fields[key] = _literal(tokens[start]) if index == start + 1 else COMPUTED
        if tokens[index] == ",":
            index += 1
    return fields


def _literal(token: str) -> Any:
    if token[:1] in ("'", '"') or (token[:1] == "`" and "${" not in token):
        text = _ESCAPE.sub(_unescape, token[1:-1])
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return int(token) if token.isdecimal() and len(token) < 20 else _WORDS.get(token, COMPUTED)


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
