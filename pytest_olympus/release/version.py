"""The version that a pack states, and whether its sources agree."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats import documents
from pytest_olympus.pack.config.release import Release, VersionSource
from pytest_olympus.pack.config.section import fill, listed
from pytest_olympus.release import codes

NUMBER = r"\d{1,9}(?:\.\d{1,9}){1,3}(?:(?:a|b|rc|\.post|\.dev)\d{1,9})?(?:[-+][0-9A-Za-z]+(?:[.+-][0-9A-Za-z]+){0,8})?"


class Version(NamedTuple):
    """`number` is as in 1.2.3, and `tag_format` as in "v{version}"."""

    number: str
    tag_format: str

    @property
    def tag(self) -> str:
        return fill([self.tag_format], version=self.number)[0]

    @property
    def mention(self) -> re.Pattern[str]:
        """Matches any version in prose, bare or as a tag. Group 1 is its number."""
        before, after = map(re.escape, self.tag_format.split("{version}"))
        own = rf"{re.escape(self.number)}(?={after}(?![.+-]?\w))"
        return re.compile(rf"(?<![\w./+-])(?:{before}|[vV])?({own}|{NUMBER})(?:{after})?(?!\.?\w)")


def version_named(text: str, tag_format: str) -> Version:
    """From a number or a tag, as a user gives it."""
    before, after = map(re.escape, tag_format.split("{version}"))
    match = re.fullmatch(rf"{before}({NUMBER}){after}", text) or re.fullmatch(rf"[vV]?({NUMBER})", text)
    if match is None:
        raise InputError(f"{text!r} is not a version, such as 1.2.3, or a tag of the form {tag_format}")
    return Version(match[1], tag_format)


def next_patch(tag: str) -> str:
    """The tag to try after this one has failed: v1.2.4 after v1.2.3, and v1.2.3-rc.2 after v1.2.3-rc.1."""

    def advance(version: re.Match[str]) -> str:
        number = version[0].partition("+")[0]
        if re.fullmatch(r"\d+\.\d+", number):
            return f"{number}.1"
        return re.sub(r"\d+(?=\D*$)", lambda last: str(int(last[0]) + 1), number)

    return re.sub(NUMBER, advance, tag, count=1)


class Statement(NamedTuple):
    number: str
    file: str
    line: int | None


def read_version(source: Path, release: Release) -> tuple[Version | None, list[Finding]]:
    """The version of the first source that states one, and all that is wrong with the sources."""
    statements: list[Statement] = []
    findings = []
    for entry in listed(release.version):
        try:
            text = documents.read_text(source / entry.file)
        except InputError as error:
            findings.append(codes.UNREADABLE.error(error.problem, entry.file, error.line))
            continue
        try:
            statements += _statements(text, entry)
        except InputError as error:
            findings.append(codes.VERSION_MISSING.error(error.problem, entry.file, error.line))
    if not statements:
        return None, findings
    first = statements[0]
    for number, file, line in statements:
        if number != first.number:
            message = f"the version is {number} here but {first.number} in {first.file}; make them the same"
            findings.append(codes.VERSION_MISMATCH.error(message, file, line))
    return Version(first.number, release.tag), findings


def _statements(text: str, entry: VersionSource) -> Iterator[Statement]:
    for value, line in _values(text.replace("\r\n", "\n"), entry):
        match = re.fullmatch(rf"[vV]?({NUMBER})", value.strip())
        if not match:
            hint = "" if entry.key or entry.pattern else ", or say with `key` or `pattern` where it is in the file"
            raise InputError(f"{value.strip()[:40]!r} is not a version; write one such as 1.2.3{hint}", line=line)
        yield Statement(match[1], entry.file, line)


def _values(text: str, entry: VersionSource) -> Iterator[tuple[str, int | None]]:
    if entry.key:
        value = _at_key(_parse(text, Path(entry.file).suffix.lower()), entry.key)
        name = re.escape(entry.key.rpartition(".")[2])
        written = re.search(rf"{name}[\"']?[ \t]*[:=][ \t]*[\"']?{re.escape(value)}", text)
        line = text.count("\n", 0, written.start()) + 1 if written else None
        yield value, line
    elif entry.pattern:
        matches = [match for match in re.finditer(entry.pattern, text, re.MULTILINE) if match[1] is not None]
        if not matches:
            raise InputError(f"nothing matches the pattern {entry.pattern}; correct it in olympus.yaml")
        line, counted = 1, 0
        for match in matches:
            line, counted = line + text.count("\n", counted, match.start(1)), match.start(1)
            yield match[1], line
    else:
        yield text, 1


def _parse(text: str, suffix: str) -> object:
    """Numbers stay as they were typed, since 1.10 is not 1.1."""
    try:
        if suffix == ".json":
            return json.loads(text, parse_float=str)
        if suffix == ".toml":
            import tomllib

            return tomllib.loads(text, parse_float=str)
        if suffix in (".yaml", ".yml"):
            documents.check_yaml_limits(text)
            return yaml.load(text, yaml.BaseLoader)
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise InputError(f"not valid {suffix[1:].upper()}: {' '.join(str(error).split())}") from None
    raise InputError("`key` reads .json, .toml, .yaml and .yml files; use `pattern` for this one")


def _at_key(data: object, key: str) -> str:
    for part in key.split("."):
        if isinstance(data, list):
            data = {str(index): item for index, item in enumerate(data)}
        if not isinstance(data, dict) or part not in data:
            hint = documents.did_you_mean(part, data) if isinstance(data, dict) else ""
            raise InputError(f"there is no key {key!r}; add it, or correct `key` in olympus.yaml.{hint}")
        data = data[part]
    return str(data)
