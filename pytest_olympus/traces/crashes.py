"""Tells a crash from a refusal. A runtime reports both alike, so only the words of the error can.

An author who refuses writes a sentence. A crash is worded by an interpreter, and each has few ways to word one.
"""

from __future__ import annotations

import re

_JAVASCRIPT = (
    r"is not an object \(evaluating|is not (?:a function|a constructor|iterable)\b|^[\w$]+ is not defined$"
    r"|Can't find variable: |^(?:Type|Reference|Syntax|Range)Error\b"
    r"|Cannot (?:read|set) propert|Cannot destructure |Cannot access .* before initialization|JSON Parse error"
    r"|Cannot find (?:module|package) |Maximum call stack size|readonly property|Invalid regular expression"
    r"|argument must be of type |Spread syntax requires |^(?:Error: )?E(?!RROR)[A-Z]+: [a-z -]+, \w+"
)
_PYTHON = r"^Traceback \(most recent call last\)|^(?:Indentation|Tab)Error: |: can't open file |^\S+\.py: error: "
_SHELL = r"^[^\n:]+: (?:-c: )?line \d+: |^\S*sh: \d+: |^[^\n:]+\.sh: \d+: |: command not found|^jq: (?:parse )?error"
_CRASH = re.compile("|".join((_JAVASCRIPT, _PYTHON, _SHELL)), re.MULTILINE)


def is_crash(words: str) -> bool:
    return bool(_CRASH.search(words))
