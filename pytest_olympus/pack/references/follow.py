"""Finds the files, skills and agents that each part names. Prose can only be guessed at, so a miss is a warning."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes
from pytest_olympus.pack.reading import Reading
from pytest_olympus.pack.references.model import MAX_WARNINGS, Part, Reference, matches_near
from pytest_olympus.pack.references.paths import Paths, paths_in

_NAME = r"([A-Za-z][\w/-]{1,80}+)"
_MARK = r"(?:`|\*\*`?+)"
_USE = r"\b(?i:use|load|invoke|run|call|follow|apply|spawn|ask|launch|(?:delegate|hand)(?: \w++){0,3} to)"
_NAMED = {
    "skill": re.compile(
        rf"""\bskill\(\s*+\{{?\s*+(?:(?:name|id)\s*+[:=]\s*+)?["']{_NAME}["']"""
        rf"|{_USE} (?:the )?(?:{_MARK}\$?{_NAME}`?(?:\*\*)? skill\b|skill {_MARK}{_NAME}[`*]"
        r"|`?\$([a-z]++(?:-[a-z0-9]++)++)|(?<=the )([a-z]++(?:-[a-z0-9]++)++) skill\b)"
    ),
    "agent": re.compile(
        rf"""\b(?:sub)?agent_type["']?\s*+[:=]\s*+["']{_NAME}["']"""
        rf"|{_USE} (?:the )?(?:{_MARK}@?{_NAME}`?(?:\*\*)? (?:sub-?)?agent\b|`?@([a-z][\w-]++)(?![/(]|\.\w))"
    ),
}
# "Use @name" more often means a decorator, a CSS rule or a doc tag. These words show that it means an agent.
_HANDS_OVER = re.compile(r"\b(?:invoke|spawn|ask|launch|to) (?:the )?`?@$", re.IGNORECASE)
_IS_CALLED_AGENT = re.compile(r"[\w-]++`? (?:sub-?)?agent\b")
_CLUES = {"skill": re.compile(r"skill|\$"), "agent": re.compile(r"agent|@")}
_FENCE = re.compile(r"^[ \t>]*+(`{3,}+|~{3,}+)([^`\n]*+)$", re.MULTILINE)
_RUNS = re.compile(r"""(?:\b(?:bash|sh|python3?|node|bun|tsx|ts-node|run|source|cat) ++["']?|@|^ *+)$""")
_SHELLS = ("bash", "sh", "shell", "console", "zsh")
_NOT_A_PROMISE = re.compile(
    r"\b(?:creat|writ|sav|generat|output|append|stor|updat|record|log|extract|renam|mov|delet|remov)(?:e|es|ed|ing|s|ten)?\b"
    r"|\b(?:if|example|examples|such as|like|optional|never|not|no|don't|touch|mkdir)\b|\be\.g\.|\s>>?\s|❌|\w→$",
    re.IGNORECASE,
)
_MAY_BE_ABSENT = re.compile(
    r"\b(?:(?:if|when) (?:\w+ ){0,2}(?:exist|present|avail|install)|would\b|could\b|optional"
    r"|not (?:includ|ship|bundl))",
    re.IGNORECASE,
)
_LEADS_TO_SAMPLES = re.compile(r"\b(?:examples?|create)\**:\**$", re.IGNORECASE)
_SAMPLE_NAME = re.compile(
    r"(?:^|[/_.-])(?:my|your|foo|bar|example|sample|image|name|some|path|file\d?|x+|y{4}|n{2,}|new)(?:$|[/_.-])",
    re.IGNORECASE,
)


@dataclass
class Followed:
    """`references` has what the parts of each file refer to."""

    references: dict[str, tuple[Reference, ...]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


def follow(readings: Collection[Reading], paths: Paths) -> Followed:
    """A name counts as known if any runtime knows it, since one text may serve several."""
    parts = dict.fromkeys(part for reading in readings for part in reading.parts)
    known: dict[str, dict[str, tuple[str, ...]]] = {"skill": {}, "agent": {}}
    for reading in readings:
        for (kind, name), files in reading.names.items():
            for spelling in {name.lower(), name.lower().rpartition("/")[2]}:
                known[kind][spelling] = (*known[kind].get(spelling, ()), *files)
    is_open = any(reading.may_add_names for reading in readings)
    followed = Followed()
    by_file: dict[str, dict[Reference, None]] = {}
    for part in parts:
        fences = _Fences(part.text)
        references = by_file.setdefault(part.source.name, {})
        missing: dict[Reference, int] = {}
        for reference, position in (*_files(part, paths, fences), *_names(part, known, fences, is_open)):
            references[reference] = None
            if not reference.files:
                missing.setdefault(reference, position)
        for reference, position in list(missing.items())[:MAX_WARNINGS]:
            message = f"the text names the {reference.kind} {reference.name}, which the pack does not have"
            followed.findings.append(part.warning(codes.TEXT_REFERENCE_MISSING, message, position))
    followed.references = {name: tuple(found) for name, found in by_file.items() if found}
    return followed


class _Fences:
    """The code blocks of a Markdown text."""

    def __init__(self, text: str) -> None:
        self._starts = [0]
        self._languages: list[str | None] = [None]
        opened = ""
        for fence in _FENCE.finditer(text):
            language = fence[2].strip()
            if opened and (language or not fence[1].startswith(opened)):
                continue
            self._starts.append(fence.start())
            self._languages.append(None if opened else language)
            opened = "" if opened else fence[1]

    def language_at(self, position: int) -> str | None:
        """None outside a code block."""
        return self._languages[bisect(self._starts, position) - 1]


def _files(part: Part, paths: Paths, fences: _Fences) -> Iterator[tuple[Reference, int]]:
    for path, position in paths_in(part.text):
        if file := paths.find(path, part.source):
            yield Reference("file", path, (file.name,)), position
            continue
        before, _ = part.line_around(position)
        language = fences.language_at(position)
        is_sample = language is not None and not (language in _SHELLS and _RUNS.search(before))
        if not is_sample and paths.is_owed(path, part, before) and _is_promised(part, path, position):
            yield Reference("file", path, ()), position


def _names(
    part: Part, known: Mapping[str, Mapping[str, tuple[str, ...]]], fences: _Fences, is_open: bool
) -> Iterator[tuple[Reference, int]]:
    for kind in ("skill", "agent"):
        for match in matches_near(part.text, _CLUES[kind], _NAMED[kind]):
            group = match.lastindex or 0
            name, position = match[group], match.start(group)
            files = known[kind].get(name.lower())
            if files:
                yield Reference(kind, name, files), position
            if files is not None or is_open:
                continue
            # A skill travels without agents, and names those of whatever tool it was written for.
            if kind == "agent" and (part.kind == "skill" or _may_be_a_tag(part, position)):
                continue
            is_call = group == 1
            if (is_call or fences.language_at(position) is None) and _is_promised(part, name, position):
                yield Reference(kind, name, ()), position


def _may_be_a_tag(part: Part, position: int) -> bool:
    before, after = part.line_around(position)
    return before.endswith("@") and not (_HANDS_OVER.search(before) or _IS_CALLED_AGENT.match(after))


def _is_promised(part: Part, name: str, position: int) -> bool:
    """False for an example, for what may be absent, and for what the model is told to make."""
    before, after = part.line_around(position)
    after = after[len(name) :]
    if _SAMPLE_NAME.search(name):
        return False
    if before.endswith("@") or "!`" in before:
        return True
    if not before.endswith("](") and _LEADS_TO_SAMPLES.search(_lead_in(part.text, position)):
        return False
    sentence = before.rpartition(". ")[2]
    return not (_NOT_A_PROMISE.search(sentence) or _MAY_BE_ABSENT.search(after.partition(". ")[0]))


def _lead_in(text: str, position: int) -> str:
    """The nearest line above that is neither empty nor an item of a list."""
    lines = text[max(0, position - 1000) : position].split("\n")[:-1]
    for line in reversed(lines):
        if line.strip() and not line.lstrip().startswith(("- ", "* ")):
            return line.strip()
    return ""
