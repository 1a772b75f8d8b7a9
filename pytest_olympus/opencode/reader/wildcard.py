"""OpenCode's patterns: `*` is any text, `/` included, `?` is one character, and nothing else is special."""

from __future__ import annotations

import re
from functools import lru_cache

# Stand-ins for another pattern's wildcards, which no literal character may match.
_ANY_TEXT, _ANY_CHARACTER = "\ud800", "\ud801"


def is_literal(pattern: str) -> bool:
    return "*" not in pattern and "?" not in pattern


def spellings(pattern: str) -> tuple[str, ...]:
    """The plain patterns that one stands for: `git push *` also matches a bare `git push`."""
    pattern = pattern.replace("\\", "/")
    return (pattern, pattern[:-2]) if pattern.endswith(" *") else (pattern,)


def matches(text: str, pattern: str) -> bool:
    if pattern == "*":
        return True
    text = text.replace("\\", "/")
    if is_literal(pattern):
        return text == pattern.replace("\\", "/")
    return _compiled(pattern).fullmatch(text) is not None


@lru_cache(maxsize=16_384)
def covers(outer: str, inner: str) -> bool:
    """Whether `outer` is sure to match all that `inner` does."""
    return all(
        matches(spelling.replace("*", _ANY_TEXT).replace("?", _ANY_CHARACTER), outer) for spelling in spellings(inner)
    )


@lru_cache(maxsize=16_384)
def ends(pattern: str) -> tuple[str, str]:
    """The text with which every match begins, and the text with which it ends."""
    spelt = spellings(pattern)
    return re.split(r"[*?]", spelt[-1])[0], re.split(r"[*?]", spelt[0])[-1]


@lru_cache(maxsize=16_384)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile("|".join(_expression(spelling) for spelling in spellings(pattern)), re.DOTALL)


def _expression(pattern: str) -> str:
    first, *rest = (re.escape(piece).replace(r"\?", f"[^{_ANY_TEXT}]") for piece in pattern.split("*"))
    if not rest:
        return first
    # Taking each middle piece at its first place, for good, keeps a pattern with many stars from backtracking.
    return first + "".join(f"(?>.*?{piece})" for piece in rest[:-1]) + f".*{rest[-1]}"
