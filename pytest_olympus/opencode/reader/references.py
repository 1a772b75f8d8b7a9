"""Finds the files that an OpenCode config refers to, and makes them part of the pack."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from itertools import islice

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import MAX_BYTES, PastLimit, read_bytes
from pytest_olympus.opencode.reader.frontmatter import decode
from pytest_olympus.opencode.reader.releases import Release
from pytest_olympus.opencode.reader.values import trim
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Scope
from pytest_olympus.pack.tree import Tree
from pytest_olympus.redaction import learn_secrets

_ENV = re.compile(r"\{env:[^}\n]{1,256}\}")
_FILE = re.compile(r"\{file:([^}\n]{1,1024})\}")
_IN_PROMPT = re.compile(r'"(?:prompt|system|template)"\s*:\s*"(?:[^"\\]|\\.)*$')
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MAX_EXPANDED = 16 * MAX_BYTES


def substitute(
    text: str, config: PackFile, tree: Tree, findings: list[Finding], release: Release, *, blank: bool = True
) -> str:
    """Fill in `{file:PATH}` and `{env:NAME}`. What only the user's machine has is made `blank`, or left as it is."""
    lines, size = text.split("\n"), len(text)

    def content(number: int, from_env: bool, match: re.Match[str]) -> str:
        """What replaces one `{file:PATH}` on the line `number`. With `from_env`, a variable gives a path there."""
        nonlocal size
        place = tree.locate(match[1], config.scope, posixpath.dirname(config.dest))
        if place and tree.pull(*place, "opencode") and (file := tree.get(*place)):
            try:
                filled = json.dumps(trim(decode(read_bytes(file.path))))[1:-1]
            except InputError as error:
                findings.append(codes.FILE_REFUSED.error(error.problem, file.name))
                return ""
            if (size := size + len(filled)) > _MAX_EXPANDED:
                raise PastLimit(
                    f"with its files filled in, it is past the limit of {_MAX_EXPANDED:,} bytes", line=number
                )
            return filled
        in_prompt = _IN_PROMPT.search(match.string, max(0, match.start() - 4096), match.start()) and not from_env
        findings.append(_missing_file(match[1], bool(in_prompt), release, config.name, number))
        return "" if blank else match[0]

    for number, line in enumerate(lines, 1):
        filled = _ENV.sub("", line) if blank else line
        if not line.lstrip().startswith("//"):
            filled = _FILE.sub(partial(content, number, "{file:{env:" in line), filled)
        if "{file:" in line:  # only now does a key from a file of its own stand beside its name
            learn_secrets(filled.encode(errors="replace"))
        lines[number - 1] = filled
    return "\n".join(lines)


def _missing_file(path: str, in_prompt: bool, release: Release, file: str, line: int) -> Finding:
    """A prompt is the pack's to provide. Any other file may be the user's, such as one with a key."""
    if not in_prompt:
        outcome = "OpenCode loads no agent at all" if release.is_line_1 else "the value is empty"
        message = f"the pack has no {path}, so {outcome} unless the user has that file"
        return codes.REFERENCE_MISSING.warning(message, file, line)
    outcome = "OpenCode loads no agent at all" if release.is_line_1 else "the prompt loads without it"
    message = f"the pack has no {path}, so {outcome}. A relative path starts at this file"
    return codes.REFERENCE_MISSING.error(message, file, line)


def instruction_files(pattern: str, config: PackFile, line: int, tree: Tree, findings: list[Finding]) -> list[PackFile]:
    """The matches of an `instructions` entry, which is relative to the project wherever the config lies."""
    place = tree.locate(pattern, "project", "")
    if place and (files := _matches(tree, *place)):
        return files
    beside = tree.locate(pattern, config.scope, posixpath.dirname(config.dest))
    if beside and beside != place and _matches(tree, *beside):
        right = f"~/{beside[1]}" if config.scope == "home" else beside[1]
        message = f"{pattern} is looked for in the project, not beside this file, so it does not load. Write {right}"
        findings.append(codes.REFERENCE_MISSING.error(message, config.name, line))
    else:
        certain = place and tree.on_disk(*place) and not any(mark in pattern for mark in "*?[{")
        report = codes.REFERENCE_MISSING.error if certain else codes.REFERENCE_MISSING.warning
        findings.append(report(f"no file of the pack matches the instructions {pattern}", config.name, line))
    return []


def _matches(tree: Tree, scope: Scope, pattern: str) -> list[PackFile]:
    found = []
    for plain in islice(_without_braces(pattern), 256):
        places = [place for path in tree.glob_at(scope, plain) if (place := tree.dest_of(str(path)))]
        # What `files` maps is not on disk at its place.
        places = places or [(scope, file.dest) for file in tree.under(scope, "") if fnmatchcase(file.dest, plain)]
        for place in places:
            if plain.endswith("**") or tree.get(*place) or ((path := tree.on_disk(*place)) and not path.is_dir()):
                found += tree.pull(*place, "opencode")
    return found


def _without_braces(pattern: str) -> Iterator[str]:
    braces = _BRACES.search(pattern) if pattern.count("{") < 16 else None
    if not braces:
        yield pattern
        return
    for choice in braces[1].split(","):
        yield from _without_braces(pattern[: braces.start()] + choice + pattern[braces.end() :])
