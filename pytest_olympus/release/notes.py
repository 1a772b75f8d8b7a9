"""Judges a release's notes: their sections, and what their commands install."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats import documents
from pytest_olympus.pack.config.release import Notes
from pytest_olympus.pack.config.section import fill
from pytest_olympus.release import codes
from pytest_olympus.release.outline import Block, by_entry, entry_text, plain, read_blocks
from pytest_olympus.release.pins import Command, Pin, commands_in, names_version, pins_in
from pytest_olympus.release.version import NUMBER, Version


def notes_file(notes: Notes, version: Version) -> str:
    return fill([notes.file], tag=version.tag, version=version.number)[0]


def notes_text(source: Path, notes: Notes, version: Version) -> str:
    """The Markdown of this version's changelog entry, or of its own file."""
    file = notes_file(notes, version)
    text = documents.read_text(source / file).replace("\r\n", "\n").replace("\r", "\n")
    if file == notes.file:
        text = entry_text(text, version)
    if not text.strip():
        raise InputError(f"there are no notes for {version.number}", source / file)
    return text.strip("\n")


def judge_notes_file(source: Path, notes: Notes, version: Version) -> list[Finding]:
    """Judge the notes in the source: this version's changelog entry, or its own file."""
    file = notes_file(notes, version)
    try:
        blocks = read_blocks(documents.read_text(source / file))
    except InputError as error:
        return [codes.UNREADABLE.error(error.problem, file, error.line)]
    if file == notes.file:
        blocks = [block for entry, block in by_entry(blocks, version) if entry == version.number]
        if not blocks:
            message = f"no heading names {version.number}; add one, such as `## {version.tag}`, with the notes below it"
            return [codes.NOTES_MISSING.error(message, file)]
    return judge_notes(blocks, file, notes, version)


def judge_notes(blocks: list[Block], file: str, notes: Notes, version: Version) -> list[Finding]:
    findings = []
    pinned: list[Command] = []
    for name in dict.fromkeys([*notes.sections, *notes.pinned]):
        places = [index for index, block in enumerate(blocks) if block.level and _key(block.text) == _key(name)]
        if not places:
            message = f"the notes for {version.tag} have no section {name!r}; add a heading with that name"
            findings.append(codes.NOTES_SECTION.error(message, file, blocks[0].line if blocks else None))
            continue
        heading, body = blocks[places[0]], list(_below(blocks, places[0]))
        if len(places) > 1:
            message = f"the notes have the section {name!r} {len(places)} times; keep one"
            findings.append(codes.NOTES_SECTION.error(message, file, blocks[places[1]].line))
        if not any(block.kind != "heading" and block.text.strip() for block in body):
            findings.append(codes.NOTES_SECTION.error(f"the section {name!r} is empty; fill it in", file, heading.line))
        elif name in notes.pinned:
            commands = commands_in(body)
            pinned += commands
            if not any(names_version(command, version) for command in commands):
                message = f"no command in the section {name!r} names {version.tag}; give one, as code, that does"
                findings.append(codes.NOTES_UNPINNED.error(message, file, heading.line))
    pins = pins_in(pinned, version)
    # Elsewhere, an older version in a command is history or a way back, but a branch is still a branch.
    code = commands_in([block for block in blocks if block.kind == "code"])
    pins += [pin for pin in pins_in(code, version) if pin.repository and not _is_fixed(pin.ref)]
    return findings + list(dict.fromkeys(_judge_pins(pins, file, version)))


def _judge_pins(pins: list[Pin], file: str, version: Version) -> Iterator[Finding]:
    # A repository that the notes fetch at this tag is the pack's; then any other is a prerequisite's.
    own = {pin.repository for pin in pins if pin.repository and _is_this(pin.ref, version)}
    for pin in pins:
        if _is_this(pin.ref, version) or (own and pin.repository and pin.repository not in own):
            continue
        if _is_fixed(pin.ref):
            yield codes.NOTES_UNPINNED.error(f"this command names {pin.ref}; use {version.tag}", file, pin.line)
        else:
            message = f"this command fetches {pin.ref}, which moves; use the tag {version.tag}"
            yield codes.NOTES_BRANCH.error(message, file, pin.line)


def _is_this(ref: str, version: Version) -> bool:
    """The tag, or the name of a file made from it, such as v1.2.3-linux."""
    suffix = r"(?:-(?!alpha|beta|rc|pre|dev)[a-z][\w.-]*)?"
    return bool(re.fullmatch(rf"(?:{re.escape(version.tag)}|{re.escape(version.number)}){suffix}", ref))


def _is_fixed(ref: str) -> bool:
    return not ref.startswith("refs/heads/") and bool(re.search(rf"{NUMBER}$|^[0-9a-f]{{7,64}}$", ref))


def _below(blocks: list[Block], heading: int) -> Iterator[Block]:
    for block in blocks[heading + 1 :]:
        if 0 < block.level <= blocks[heading].level:
            return
        yield block


def _key(title: str) -> list[str]:
    """Letter case, emoji and punctuation make no other section of it."""
    return re.findall(r"\w+", plain(title).casefold())
