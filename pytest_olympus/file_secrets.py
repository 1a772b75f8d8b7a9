"""Finds the values that a file gives to keys, variables and flags that are named like secrets.

It reads text and not syntax, so it serves every format, a script, and a file that does not parse.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pytest_olympus.adapters import programs

SHORTEST_SECRET = 8

_LONGEST_NAME = 64
_HINT = re.compile(rb"key|token|secret|pass|pwd|credential|cookie|auth|dsn|_pat")
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_-"
_ASSIGNMENT = re.compile(
    rb"""(?P<name>[\w-]{1,128}+) \\?["']? \]?
    (?P<sign>
        [ \t]*(?::[ \t]*str(?:ing)?[ \t]*=|:=|:-(?=\w)|[:=])[ \t]*  # KEY=, key:, key: str =, ${KEY:-default}
        (?:[|>]-?\s+|\s+(?=["'])|"{2}(?=")|''(?='))?  # a value on the next line, or in triple quotes
        | ,\s* | \r?\n[ \t]*-[ ] | [ \t]+           # a flag and its value, in a list or in a command
    )
    (?:
        "(?P<double>(?:[^"\\\n]|\\.){1,8192}+)" | '(?P<single>[^'\n]{1,8192}+)'
        | (?:\\")? (?:(?:Bearer|Basic|[Tt]oken)[ ])? (?P<bare>[^\s"'`\\]{1,8192}+)
    )""",
    re.VERBOSE,
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SURE_NAME = re.compile(r"(token|secret|password|passwd|passphrase|authorization|(api|access|secret|private) ?key)$")
_DOUBTFUL_WORDS = {"key", "pass", "pwd", "pat", "dsn", "auth", "cookie", "credential", "credentials"}
_NAME_OF_A_SETTING = re.compile(r" (env|var|variable|name|file|path|dir|url|uri|endpoint|id|header|model)$")

_SCHEME = re.compile(r"^(Bearer|Basic|[Tt]oken) ")
# A variable, a path, an address with no user in it, a stand-in such as <token>, or a variable's name.
_REFERENCE = re.compile(r"\$[{(]|\$[A-Za-z_]+$|\$env:|%\w+%$|[{<\[(]|[.~]{1,2}/|\w+://[^@]*$|[A-Z]+(_[A-Z]+)+$")
_CODE = re.compile(r"[A-Za-z_][\w.?]*[(\[]|[A-Za-z_]+(\??\.[A-Za-z_]\w*)+!?$")
_PLACEHOLDER = re.compile(r"(?!.*\d).*(your|example|placeholder|change.?me|redacted|xxx|\*\*\*|\.\.\.)", re.IGNORECASE)
_RANDOM = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{12}")
_SETTINGS = {
    *("allow", "ask", "deny", "true", "false", "yes", "no", "on", "off", "null", "none", "undefined", "string", "str"),
    *("required", "optional", "enabled", "disabled", "default", "inherit", "read", "write", "await", "new"),
}
_COMMON = {"password", "postgres", "localhost", "development", "production", "anonymous", "database", *programs()}


class Secret(NamedTuple):
    """A value that is too short or too common to be cleared everywhere comes with the text that leads up to it."""

    value: str
    after: str = ""


def secrets_in(data: bytes) -> Iterator[Secret]:
    lowered, position = data.lower(), 0
    while hint := _HINT.search(lowered, position):
        before = lowered[max(position, hint.start() - _LONGEST_NAME) : hint.start()]
        start = hint.start() - (len(before) - len(before.rstrip(_NAME_BYTES)))
        match = _ASSIGNMENT.match(data, start)
        if not match:
            position = hint.end()
            continue
        yield from _assigned(match)
        # The value may hold another assignment, as in "--header", "X-Api-Key: ...". A long word is read only once.
        position = match.end() if len(match["bare"] or b"") > _LONGEST_NAME else match.end("name")


def _assigned(match: re.Match[bytes]) -> Iterator[Secret]:
    name, sign = match["name"].decode(), match["sign"].decode()
    if not (name.startswith("--") or sign.lstrip().startswith((":", "="))):
        return
    value = _value(match)
    if not value or _is_harmless(value) or _is_code(match, value):
        return
    words = [word.lower() for word in _WORD.findall(name)]
    if _NAME_OF_A_SETTING.search(" ".join(words)):
        return
    is_sure = _SURE_NAME.search(" ".join(words)) or (name.isupper() and "_" in name and words[-1] in _DOUBTFUL_WORDS)
    is_doubtful = any(word in _DOUBTFUL_WORDS or _SURE_NAME.search(word) for word in words)
    if not (is_sure or (is_doubtful and _RANDOM.search(value))):
        return
    if _is_distinctive(value) and not _may_be_prose(match, value):
        yield Secret(value)
        with suppress(ValueError):
            yield Secret(json.loads(f'"{value}"'))
    else:
        text = _text(match[0])
        yield Secret(value, after=text[: text.rindex(value)])


def _value(match: re.Match[bytes]) -> str:
    if not match["bare"]:
        return _SCHEME.sub("", _text(match["double"] or match["single"]))
    value = _text(match["bare"])
    if match.string[match.start() - 1 : match.start()] in (b"?", b"&"):  # in the query of an address
        value = value.partition("&")[0]
    return value.rstrip(",;.)]}")


def _is_harmless(value: str) -> bool:
    if value.lower() in _SETTINGS or _REFERENCE.match(value) or _PLACEHOLDER.match(value):
        return True
    return not any(map(str.isalnum, value)) or (os.path.isabs(value) and os.path.exists(value))


def _is_code(match: re.Match[bytes], value: str) -> bool:
    """As in `token = config.token`. A line of a shell script or a .env file, `DB_PASSWORD=Summer.Time`, is not code."""
    if not (match["bare"] and _CODE.match(value)):
        return False
    is_variable = match["name"].isupper() and match["sign"] == b"=" and _is_last_on_line(match)
    return not is_variable or match["bare"].endswith((b"(", b"[", b")", b"]", b",", b";"))


def _is_last_on_line(match: re.Match[bytes]) -> bool:
    return match.string[match.end() : match.end() + 1] in (b"", b"\r", b"\n", b'"', b"'")


def _is_distinctive(value: str) -> bool:
    return len(value) >= SHORTEST_SECRET and value.lower() not in _COMMON and not value.isdigit()


def _may_be_prose(match: re.Match[bytes], value: str) -> bool:
    """As in "Password: something long", "give --token followed by", or `token = previous_token` in code."""
    if not (match["bare"] and re.fullmatch(r"[A-Za-z_-]+", value)) or match["sign"] == b"=":
        return False
    return not _is_last_on_line(match) or b"=" in match["sign"] or match["name"].istitle()


def _text(data: bytes) -> str:
    return data.decode(errors="replace")
