"""Finds the files of command rules that Codex reads. They are Starlark, which only Codex itself judges."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from pytest_olympus.codex.reader import codes
from pytest_olympus.codex.reader.document import read_without_bom
from pytest_olympus.codex.reader.places import FOLDER, RULES, SCOPES, Places
from pytest_olympus.codex.reader.rule_tokens import suspect_tokens
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.pack.files import PackFile

# Codex once read policy/*.codexpolicy.
_ENDINGS = (".rules", ".rule", ".codexpolicy")
_NEAR = (FOLDER, f"{FOLDER}/rule", f"{FOLDER}/policy")


def is_meant_as_rules(file: PackFile) -> bool:
    """Further from the rules folder, such a file may be a skill's template, or another program's."""
    dest = file.dest.lower()
    return dest.endswith(_ENDINGS) and (dest.startswith(f"{RULES}/") or dest.rpartition("/")[0] in _NEAR)


def read_rules(places: Places, findings: list[Finding]) -> Iterator[PackFile]:
    """In the order in which Codex reads them."""
    for file in (file for scope in SCOPES for file in places.under(scope, FOLDER)):
        path = PurePosixPath(file.dest)
        if is_meant_as_rules(file):
            try:
                text = _text_of(file)
            except InputError as error:
                findings.append(codes.RULES_DROPPED.error(error.problem, file.name, error.line))
            else:
                findings += suspect_tokens(text, file.name)
                yield file
        elif str(path.parent) == RULES and path.stem.upper() != "README" and not path.name.startswith("."):
            findings.append(codes.FILE_UNREAD.warning("Codex reads only .rules files in this folder", file.name))


def _text_of(file: PackFile) -> str:
    """Raises `InputError` for a file that Codex does not read."""
    path = PurePosixPath(file.dest)
    if str(path.parent) != RULES or path.suffix != ".rules":
        raise InputError(f"Codex reads rules only from {RULES}/NAME.rules: from no other folder or ending")
    if file.path.is_symlink():
        raise InputError("Codex passes over a rules file that is a symlink. Use a copy, or link the folder")
    return read_without_bom(file)
