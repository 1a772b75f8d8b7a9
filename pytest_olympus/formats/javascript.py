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
_IMPORT = re.compile(
    rb"""(?:^[ \t]*+(?:import|export)\s(?!type\s)[\w\s{},*$]{0,2000}?\bfrom|^[ \t]*+import|\brequire\(|\bimport\()"""
    rb"""\s*+["'](\.\.?/[^"'\n]{1,500})["']""",
    re.MULTILINE,
)


def without_comments(code: bytes) -> bytes:
    """Each line keeps its number."""

    def kept(token: re.Match[bytes]) -> bytes:
        return b"\n" * token[0].count(b"\n") if token["comment"] else token[0]

    return _TOKEN.sub(kept, code.removeprefix(b"\xef\xbb\xbf"))


def relative_imports(code: bytes) -> dict[str, int]:
    """Each relative path that the code imports, with its line."""
    code = without_comments(code)
    found: dict[str, int] = {}
    line, counted = 1, 0
    for match in _IMPORT.finditer(code):
        line += code.count(b"\n", counted, match.start(1))
        counted = match.start(1)
        found.setdefault(match[1].decode(errors="replace"), line)
    return found
