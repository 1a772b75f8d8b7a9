"""Cuts a message down to what a reader sees first. Its first line says what is wrong; the rest is detail."""

from __future__ import annotations

import re

LONGEST_SUMMARY = 600
_LAST_LINES = 6
_LONGEST_LINE = 200

# A work folder as `sandbox.folders.new_folder` names it, and the folder in it that olympus.yaml has a name for.
_TEMPORARY = re.compile(
    r"(?<![^\s'\"`(\[=:,])[^\s'\"`(\[=:,]{0,300}[/\\]olympus-[A-Za-z0-9-]{0,24}-[a-z0-9_]{8}(?![\w-])"
    r"(?:(?:[/\\][\w-]+)?[/\\](source|project|home)(?![\w.-]))?"
)
_PLACEHOLDERS = {"source": "{source}", "project": "{target}", "home": "{home}", None: "{temp}"}
_FAILED_COMMAND = re.compile(r"` exited with -?[1-9]\d*$")
_NAMES = re.compile(r"(?<!\w)'[^']*'|\"[^\"]*\"|(?<!\S)\S*[/\d]\S*")


def without_temporary_paths(text: str) -> str:
    """They differ from check to check, so they would make one cause look like many."""
    if "olympus-" not in text:
        return text
    return _TEMPORARY.sub(lambda match: _PLACEHOLDERS[match[1]], text)


def summary_of(message: str) -> str:
    """The first line. If that only introduces the next, or says that a command failed, one more is added."""
    first, *rest = message.strip().split("\n")
    if _FAILED_COMMAND.search(first) and (last := last_words(rest)):
        first = f"{first}: {last}"
    elif first.endswith(":") and rest and not rest[0].startswith("--- "):
        first = f"{first} {rest[0].strip()}"
    return cut(first.removesuffix(":"), LONGEST_SUMMARY)


def last_words(output: list[str]) -> str:
    """The last line that speaks of an error, or else the last one. A stack trace is indented, and passed over."""
    said = [line for line in output if line.strip() and not line.startswith(("--- ", "    "))]
    errors = [line for line in said if "error" in line.lower()]
    return cut((errors or said or [""])[-1].strip(), _LONGEST_LINE)


def has_details(message: str) -> bool:
    return summary_of(message).split() != message.split()


def ends_of(reason: str) -> list[str]:
    """The first line and the last few. A failed command says why at the end of its output."""
    first, *rest = reason.splitlines() or [""]
    if len(rest) > _LAST_LINES + 1:
        rest = [f"[{len(rest) - _LAST_LINES:,} lines left out]", *rest[-_LAST_LINES:]]
    return [cut(first, LONGEST_SUMMARY), *(cut(line, _LONGEST_LINE) for line in rest)]


def pattern_of(message: str) -> str:
    """What messages with one cause share: their last sentence, which gives the fix, less names, paths and numbers."""
    return _NAMES.sub("", summary_of(message).rpartition(". ")[2])


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}..."
