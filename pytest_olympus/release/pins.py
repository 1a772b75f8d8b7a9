"""Which revision of a repository each command in the notes fetches."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_olympus.release.outline import Block
from pytest_olympus.release.version import NUMBER, Version

DEFAULT_BRANCH = "the default branch"

_REPOSITORY = r"(?P<repository>[\w.-]{1,100}/[\w.-]{1,100}?)(?:\.git)?"
_REF = r"(?P<ref>(?:refs/(?:heads|tags)/)?[^\s/\"'`|;&?#)<>]{1,200})"
_BRANCHES = r"(?P<ref>main|master|trunk|develop|HEAD|latest|refs/heads/[\w.-]{1,200})"
_HOSTED = [
    rf"raw\.githubusercontent\.com/{_REPOSITORY}/{_REF}",
    rf"github\.com/(?:repos/)?{_REPOSITORY}/(?:raw|blob|tree|archive|tarball|zipball|zip|tar\.gz|releases/download)/{_REF}",
    rf"github\.com/{_REPOSITORY}/releases/(?P<ref>latest)\b",
    rf"(?:\bgit\+\w+://[^\s/]{{1,200}}/|\bgithub:|/gh/){_REPOSITORY}(?:[@#]{_REF}|(?![\w./-]))",
]
_PACKAGE = rf"(?<!\S)(?P<package>@?[\w./-]{{1,200}})(?:@|==)(?P<ref>latest|next|v?{NUMBER})(?![\w.])"
_CHECKOUT = rf"\bgit (?:-C \S{{1,200}} )?(?:checkout|switch)(?: -\S{{1,30}}){{0,4}} (?:tags/)?(?!-){_REF}"
_UNHOSTED = [
    rf"://[^\s\"']{{1,300}}?[/=]{_BRANCHES}(?:/|\.zip|\.tar|(?![\w.-]))",
    rf"(?<!\S)--?(?:[Vv]ersion|[Rr]ef|[Tt]ag|[Bb]ranch)[ =][\"']?(?!-){_REF}",
    _CHECKOUT,
]


class Command(NamedTuple):
    text: str
    line: int


class Pin(NamedTuple):
    """`repository` is owner/name, where the command shows it."""

    ref: str
    repository: str | None
    line: int


def commands_in(blocks: list[Block]) -> list[Command]:
    """Lines of code blocks with their continuations, less comments, and code spans of more than one word."""
    commands = []
    for block in blocks:
        if block.kind == "code":
            parts: list[str] = []
            for index, line in enumerate([*block.text.splitlines(), ""]):
                parts.append(re.split(r"(?:^|\s)#", line)[0].strip())
                if not parts[-1].endswith(("\\", " `", " ^")):
                    text = " ".join(part.rstrip("\\`^") for part in parts)
                    commands.append(Command(" ".join(text.split()), block.line + index - len(parts) + 1))
                    parts = []
        elif block.kind == "prose":
            line_number = block.line
            for index, span in enumerate(block.text.split("`")):
                if index % 2 and len(span.split()) > 1:
                    commands.append(Command(" ".join(span.split()), line_number))
                line_number += span.count("\n")
    return [command for command in commands if command.text]


def names_version(command: Command, version: Version) -> bool:
    """Whether the version is in the command, be it in a URL, an option or a folder's name."""
    ends = r"(?![\w+]|\.\d|-(?:alpha|beta|rc|pre|dev|\d))"
    return bool(re.search(rf"(?<![\d.]){re.escape(version.number)}{ends}", command.text))


def pins_in(commands: list[Command], version: Version) -> list[Pin]:
    checked_out = any(re.search(_CHECKOUT, command.text) for command in commands)
    pins = [pin for command in commands for pin in _pins(command, version, checked_out) if not _is_variable(pin.ref)]
    # A package is the pack's if it is fetched at this version, or run to install it; any other is a prerequisite.
    packages = [(match, command) for command in commands for match in re.finditer(_PACKAGE, command.text)]
    own = {match["package"] for match, _ in packages if match["ref"].lstrip("v") == version.number}
    own = own or {match["package"] for match, command in packages if _runs_package(command, version)}
    return pins + [Pin(match["ref"], None, command.line) for match, command in packages if match["package"] in own]


def _runs_package(command: Command, version: Version) -> bool:
    return command.text.startswith(("npx ", "bunx ", "uvx ")) and names_version(command, version)


def _pins(command: Command, version: Version, checked_out: bool) -> Iterator[Pin]:
    text = command.text
    if re.search(r"\b(?:git|gh repo) clone ", text):
        repository = re.search(rf"github\.com[/:]{_REPOSITORY}(?![\w.-])", text)
        branch = re.search(rf"(?<!\S)(?:-b ?|--branch[ =])[\"']?{_REF}", text)
        if branch or not checked_out:
            ref = branch["ref"] if branch else DEFAULT_BRANCH
            yield Pin(_short(ref), repository["repository"].lower() if repository else None, command.line)
        text = text.replace(branch[0], "") if branch else text
    for pattern in _HOSTED:
        for match in re.finditer(pattern, text):
            yield Pin(_short(match["ref"] or DEFAULT_BRANCH), match["repository"].lower(), command.line)
        text = re.sub(pattern, " ", text)
    before, after = map(re.escape, version.tag_format.split("{version}"))
    # A bare number may be any program's version; one written as this pack's tag is taken for the pack's.
    tags = [rf"(?<![\w.@])(?P<ref>{before}{NUMBER}{after})"] if before else []
    for pattern in (*_UNHOSTED, *tags):
        for match in re.finditer(pattern, text):
            yield Pin(_short(match["ref"]), None, command.line)


def _short(ref: str) -> str:
    return re.sub(r"^refs/tags/|\.(?:zip|tar\.gz|tgz|tar)$", "", ref)


def _is_variable(ref: str) -> bool:
    return any(mark in ref for mark in "$%{")
