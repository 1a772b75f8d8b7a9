"""All the differences in effect between two revisions of a pack."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pytest_olympus.codex.diff import codex_changes
from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.opencode.diff import opencode_changes
from pytest_olympus.opencode.reader.read import read_opencode
from pytest_olympus.pack import codes
from pytest_olympus.pack.diff.change import WEIGHTS, Change, paired
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.tree import Tree

_CODE = re.compile(r".*\.(?:[cm]?[jt]sx?|py|rb|sh|bash|zsh|ps1|cmd|bat|rules)|(?:.*/)?(?:package\.json|[^./]+)")
_READ_FOR_EFFECT = re.compile(
    r"(?:\.opencode|\.config/opencode)/(?:agents?|modes?|commands?)/.*\.md|(?:.*/)?opencode\.jsonc?"
    r"|\.codex/(?:agents/.*\.toml|(?:[^/]+\.)?config\.toml|hooks\.json)"
)


def compare(before: Pack, after: Pack) -> list[Change]:
    """The changes, with widened authority first. Both packs' files must still be on disk."""
    bare = read_opencode(Tree([], str, None))
    changes = [
        *opencode_changes(before.opencode or bare, after.opencode or bare),
        *codex_changes(before.codex or CodexPack(), after.codex or CodexPack()),
        *_skill_changes(before, after),
        *_file_changes(before, after),
    ]
    for finding in after.findings:
        if finding.code in (codes.FILE_REFUSED.name, codes.LINK_DANGLING.name) and not finding.warning:
            changes.append(Change("widened", "file", finding.file or "", f"cannot be compared: {finding.message}"))
    return sorted(changes, key=lambda change: WEIGHTS.index(change.weight))


def _skill_changes(before: Pack, after: Pack) -> Iterator[Change]:
    for name, old, new in paired(before.skills, after.skills):
        if not old or not new:
            yield Change("changed", "skill", name, "new" if new else "removed, or no longer loads")
        elif old.offered != new.offered:
            yield Change("changed", "skill", name, f"{'now' if new.offered else 'no longer'} offered to the model")


def _file_changes(before: Pack, after: Pack) -> Iterator[Change]:
    """Scripts, instructions and the like, whose effect cannot be read off."""
    old_files, new_files = (
        {
            f"~/{f.dest}" if f.scope == "home" else f.dest: f
            for f in pack.files
            if not _READ_FOR_EFFECT.fullmatch(f.dest)
        }
        for pack in (before, after)
    )
    for dest, old, new in paired(old_files, new_files):
        if not old or not new or _lines(old) != _lines(new):
            text = "differs" if old and new else "new" if new else "removed"
            yield (
                Change("widened", "code", dest, text)
                if _CODE.fullmatch(dest)
                else Change("changed", "file", dest, text)
            )


def _lines(file: PackFile) -> list[bytes]:
    """Git may check the two revisions out with different line ends."""
    return file.path.read_bytes().splitlines()
