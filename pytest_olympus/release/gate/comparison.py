"""Holds a host's archive against the commit, and allows for what a host rightly changes in it."""

from __future__ import annotations

import hashlib
import re

from pytest_olympus.release.gate.archive import Unpacked
from pytest_olympus.release.gate.target import Target
from pytest_olympus.sandbox import lfs
from pytest_olympus.sandbox.git import having_attribute
from pytest_olympus.sandbox.objects import blob_at, open_repository

_PLACEHOLDER = re.compile(rb"\$Format:[^$]*\$")


def differences(given: Unpacked, own: Unpacked, target: Target) -> list[str]:
    """A line for each file that is missing, added or changed in `given`. `own` is what `git archive` gives here."""
    changed = [name for name, digest in given.contents.items() if own.contents.get(name, digest) != digest]
    added = [name for name in given.contents if name not in own.contents]
    allowed = {name for name in added if _is_from_submodule(name, given, target)}
    repo = open_repository(target.clone)
    # A repository's settings decide whether its archives hold pointers or content.
    for name in lfs.kept_in_lfs(target.clone, changed):
        if lfs.digest_in(blob_at(repo, target.commit, name) or b"") == given.contents[name]:
            allowed.add(name)
    # `%D` and `%(describe)` depend on the host's refs at that moment, and `%h` on how many objects it has.
    for name in having_attribute(target.clone, changed, "export-subst"):
        template, path = blob_at(repo, target.commit, name), given.root / name
        if template and not path.is_symlink() and _fills_in(path.read_bytes(), template):
            allowed.add(name)
    return given.differences(own, allowed)


def _is_from_submodule(name: str, given: Unpacked, target: Target) -> bool:
    """No host puts submodules into its archives, but a maintainer's own archive may have them."""
    original = target.clone / name
    if not name.startswith(tuple(f"{path}/" for path in target.submodules)) or not original.is_file():
        return False
    if original.is_symlink():
        return given.contents[name] == f"link to {original.readlink().as_posix()}"
    with original.open("rb") as file:
        return given.contents[name] == hashlib.file_digest(file, "sha256").hexdigest()


def _fills_in(text: bytes, template: bytes) -> bool:
    """Whether `text` is the template with something in the place of each `$Format:...$`."""
    first, *rest = _PLACEHOLDER.split(template.replace(b"\r\n", b"\n"))
    text = text.replace(b"\r\n", b"\n")
    if not rest or not text.startswith(first):
        return False
    position = len(first)
    for part in rest[:-1]:
        position = text.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return text[position:].endswith(rest[-1])
