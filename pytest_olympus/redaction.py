"""Takes secrets and the user's home path out of whatever is stored or shown."""

from __future__ import annotations

import json
import os
import re
from functools import cache, lru_cache
from pathlib import Path

from pytest_olympus.file_secrets import SHORTEST_SECRET, Secret, secrets_in
from pytest_olympus.terminal_text import printable

REDACTED = "[redacted]"

_SHORTEST_PIECE = 6
_SHORTEST_LINE = 16
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|(^|_)(AUTH|PAT|PASS|DSN)(_|$)", re.I)
# Each begins with a literal, which lets the regex engine skip ahead; as one alternation they are 20 times slower.
_SHAPES = (
    r"sk-(?<![\w-]sk-)[\w-]{20,}",
    r"gh[pousr]_[A-Za-z0-9]{20,}",
    r"github_pat_\w{20,}",
    r"glpat-[\w-]{20,}",
    r"npm_[A-Za-z0-9]{30,}",
    r"xox[abprs]-[\w-]{10,}",
    r"AKIA[A-Z0-9]{16}",
    r"AIza[\w-]{35}",
    r"eyJ(?<![\w-]eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+",
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w\s+/=:,]|\\+[nr/]|-(?!-))*(?:-----END [A-Z ]{0,40}-----)?",
)
_AFTER_PREFIX = (
    r"(Bearer )[\w.~+/=-]{16,}",
    r"(uthorization[\\\"']{0,3}: ?[\\\"']{0,3}Basic )[\w+/=]{8,}",
    r"(://[^/\s:@\"\\]{0,256}:)[^/\s@\"\\]{1,256}(?=@)",
)
_VARIABLE_ENDS = ("TOKEN", "SECRET", "PASSWORD", "_KEY")
# In JSON text the value's quotes are escaped, and a bare quote ends the string.
_VARIABLE = rf"""(?x)(?<![A-Z0-9_])[A-Z0-9_]{{0,64}}(?:{"|".join(_VARIABLE_ENDS)})[ ]?=[ ]?
    (?:\\?"[^\s"\\,:}}\]][^"\\\n]*\\?" | '[^'"\\\n]+' | [^\s"'\\]+)"""
# A check may unset a variable, or move HOME, and still write the old value.
_FIRST_ENVIRONMENT, _FIRST_HOME = tuple(os.environ.items()), os.path.expanduser("~")
_LEARNT: set[Secret] = set()


def learn_secrets(data: bytes) -> None:
    """From now on, clear the secrets that this file holds. Each xdist worker learns them as it reads the pack."""
    _LEARNT.update(secrets_in(data))


def learn_secret(value: str) -> None:
    """From now on, clear this value, whatever the variable that holds it is called."""
    if len(value) >= SHORTEST_SECRET:
        _LEARNT.add(Secret(value))


def redact(text: str) -> str:
    """`text` without the values of secret variables and keys, well-known kinds of token, and the home path."""
    secrets, homes = _private(tuple(os.environ.items()), len(_LEARNT))
    for secret in secrets:
        text = _without_pieces(text.replace(secret, REDACTED), secret)
    for assignment, cleared in _assignments(len(_LEARNT)):
        text = text.replace(assignment, cleared)
    text = _without_assigned(text)
    for pattern, replacement in (*_patterns(), *homes):
        text = pattern.sub(replacement, text)
    return text


def scrubbed(text: str) -> str:
    """`text` as it may be shown: redacted, and with nothing that would act on a terminal."""
    return printable(redact(text))


def redact_bytes(data: bytes) -> bytes:
    """The same for a file, whose bytes that are not UTF-8 stay as they are."""
    return redact(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _without_assigned(text: str) -> str:
    """A traceback or `set -x` can quote `DB_PASSWORD=...` from a script that we never read."""
    if not any(word in text for word in _VARIABLE_ENDS):
        return text
    return re.sub(_VARIABLE, _cleared, text)


def _cleared(assignment: re.Match[str]) -> str:
    text = assignment[0]
    for secret in secrets_in(text.encode(errors="replace")):
        if len(secret.value) >= SHORTEST_SECRET:
            text = text.replace(secret.value, REDACTED)
    return text


def _without_pieces(text: str, secret: str) -> str:
    """pytest shortens a long value to its two ends, with `...` between them."""
    if "..." not in text or not (secret[:_SHORTEST_PIECE] in text or secret[-_SHORTEST_PIECE:] in text):
        return text
    parts = text.split("...")
    for index in range(len(parts) - 1):
        before, after = parts[index : index + 2]
        sizes = range(min(len(secret), len(before)), _SHORTEST_PIECE - 1, -1)
        if size := next((size for size in sizes if before.endswith(secret[:size])), 0):
            parts[index] = before[:-size] + REDACTED
        sizes = range(min(len(secret), len(after)), _SHORTEST_PIECE - 1, -1)
        if size := next((size for size in sizes if after.startswith(secret[-size:])), 0):
            parts[index + 1] = REDACTED + after[size:]
    return "...".join(parts)


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    whole = [(re.compile(shape), REDACTED) for shape in _SHAPES]
    return whole + [(re.compile(shape), rf"\1{REDACTED}") for shape in _AFTER_PREFIX]


@lru_cache(maxsize=1)
def _assignments(learnt: int) -> list[tuple[str, str]]:
    """The short and common secrets with their keys, and what replaces each. `learnt` renews the cache."""
    pairs = []
    for value, after in tuple(_LEARNT):
        if after:
            pairs.append((after + value, after + REDACTED))
            pairs.append((json.dumps(after + value)[1:-1], json.dumps(after)[1:-1] + REDACTED))
    return sorted(pairs, key=lambda pair: len(pair[0]), reverse=True)


@lru_cache(maxsize=4)
def _private(
    environment: tuple[tuple[str, str], ...], learnt: int
) -> tuple[list[str], list[tuple[re.Pattern[str], str]]]:
    values = [
        value
        for name, value in {*environment, *_FIRST_ENVIRONMENT}
        if len(value) >= SHORTEST_SECRET and _SECRET_NAME.search(name) and not _is_setting(name, value)
    ]
    values += [secret.value for secret in tuple(_LEARNT) if not secret.after]
    # A traceback puts a prefix before each line of a value.
    values += [line for value in values if "\n" in value for line in value.splitlines() if len(line) >= _SHORTEST_LINE]
    # With no HOME and no entry in passwd, as in `docker run --user`, "~" stays as it is.
    found = map(Path, {os.path.expanduser("~"), _FIRST_HOME})
    known = [home for home in found if home.is_absolute() and home != home.parent]
    homes = _spellings([form for home in known for form in (str(home), home.as_posix(), str(home.resolve()))])
    # A path from the source to a file in the home climbs to the root first.
    climbing = r"\.\.(?:/\.\.){{0,64}}{0}(?![\w-])"
    # A name that merely begins or ends like the home is another folder. `\n` in JSON text is not part of a name.
    whole = r"{0}(?:(?<![\w.-]{0})|(?<=\\[nt]{0}))(?![\w-])"
    patterns = [re.compile(form.format(re.escape(path))) for path in homes for form in (climbing, whole)]
    return _spellings(values), [(pattern, "~") for pattern in patterns]


def _is_setting(name: str, value: str) -> bool:
    """Variables such as SSH_AUTH_SOCK and GIT_CONFIG_KEY_0 hold no secret, and redacting them would garble text."""
    return name.startswith("GIT_CONFIG_KEY_") or (os.path.isabs(value) and os.path.exists(value))


def _spellings(values: list[str]) -> list[str]:
    """Each value as it is, and as it stands inside JSON or a repr. Longest first, so that no tail is left."""
    forms = {form for value in values for form in (value, json.dumps(value)[1:-1], repr(value)[1:-1])}
    return sorted(forms, key=len, reverse=True)
