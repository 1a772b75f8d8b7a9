"""JavaScript and TypeScript, as far as they can be read without being run."""

from __future__ import annotations

import re

# Strings, regular expressions and escapes are matched only so that what looks like a comment in them stays.
_TOKEN = re.compile(
    rb"""(?P<comment> (?<![:\\]) //[^\n]*+ | (?<![^\s(,;{}=]) /\* .*? (?:\*/|\Z) )
       | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'? | `(?:[^`\\]++|\\.)*+`?
       | [=(,:!&|?]\ ?/(?![/*]) (?:[^/\\\n\[]|\\.|\[[^\]\n]{0,200}+\]){1,500}+ /
       | \\.""",
    re.DOTALL | re.VERBOSE,
)


def without_comments(code: bytes) -> bytes:
    """Each line keeps its number."""

    def kept(token: re.Match[bytes]) -> bytes:
        return b"\n" * token[0].count(b"\n") if token["comment"] else token[0]

    return _TOKEN.sub(kept, code.removeprefix(b"\xef\xbb\xbf"))


def without_templates(code: bytes) -> bytes:
    """Template strings are emptied, since they often hold samples of code. Each line keeps its number."""

    def kept(token: re.Match[bytes]) -> bytes:
        return b"`" + b"\n" * token[0].count(b"\n") + b"`" if token[0].startswith(b"`") else token[0]

    return _TOKEN.sub(kept, code)
