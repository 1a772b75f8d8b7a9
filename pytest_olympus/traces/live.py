"""A session that a person ran with a real model, kept as evidence for the pack files that it ran on.

Nothing is recorded if our scripted model answered, or if stripping the texts would change what a rule finds. Beyond
that, only the user's word says that a real model ran.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.pack.config.rules import Rules, overlay
from pytest_olympus.pack.model import Pack
from pytest_olympus.traces.artifact import Ruling
from pytest_olympus.traces.cases import Case, CaseFile, Provenance, read_case
from pytest_olympus.traces.judge import RULES, OwnRule, judge
from pytest_olympus.traces.lineage import MAX_FILE_BYTES
from pytest_olympus.traces.model import Family
from pytest_olympus.traces.recording import forget_texts, strip_texts, vocabulary, write_case


def digests(pack: Pack, runtime: str) -> dict[str, str]:
    """Of each file that the runtime reads. Line ends do not count, since Git changes them between platforms."""
    return {
        file.name: hashlib.sha256(read_bytes(file.path, MAX_FILE_BYTES).replace(b"\r\n", b"\n")).hexdigest()[:16]
        for file in sorted(pack.files, key=lambda file: file.name)
        if runtime in file.runtimes
    }


def record(family: Family, pack: Pack, changes: Rules, own: Mapping[str, OwnRule], by: str, path: Path) -> None:
    """Write `family` as a live case. It expects no finding, so a session that broke a rule fails the suite."""
    if family.runtime == "authored":
        raise InputError("an authored trace is not a live session")
    if not family.complete:
        raise InputError(f"an unconfirmed family is no evidence: {family.unconfirmed[0]}")
    if not (files := digests(pack, family.runtime)):
        raise InputError(f"the pack has no files that {family.runtime} reads, so this session did not run on it")
    if path.exists():
        raise InputError("already exists; delete it first, or choose another name", path)
    rules = overlay(pack.setup.config.rules, changes)
    day = datetime.fromtimestamp(family.events[0].at / 1000, UTC).date().isoformat()
    stripped = strip_texts(family, rules)
    write_case(path, Case(rules=changes, live=Provenance(by, day, files), kept=vocabulary(rules), family=stripped))
    try:
        before, after = (judge(each, rules, own, pack).rulings or () for each in (family, read_case(path).family))
        if changed := [whole.rule for whole, kept in zip(before, after, strict=True) if _differs(whole, kept)]:
            problem = f"with its texts and secrets removed the session is judged differently by {', '.join(changed)}"
            raise InputError(f"{problem}, so it was not kept")
    except InputError:
        path.unlink()
        raise


def _differs(whole: Ruling, kept: Ruling) -> bool:
    """The texts are stripped for the built-in rules. A pack's own may say that it cannot judge what is left."""
    if kept.rule not in RULES and kept.status == "NOT RUN":
        return False
    before, after = ([(found.finding.code, found.events) for found in each.violations] for each in (whole, kept))
    return whole.status != kept.status or before != after


def edited_since(family: Family, pack: Pack) -> list[str]:
    """Pack files written after the session began. A fresh checkout does that too, so it proves nothing."""
    used = digests(pack, family.runtime)
    return [
        file.name for file in pack.files if file.name in used and file.path.stat().st_mtime * 1000 > family.events[0].at
    ]


def require_fresh(live: Provenance, runtime: str, pack: Pack) -> None:
    now = digests(pack, runtime)
    if changed := sorted(name for name in now.keys() | live.files.keys() if now.get(name) != live.files.get(name)):
        names = ", ".join(changed[:3]) + (f" and {len(changed) - 3} more" if len(changed) > 3 else "")
        raise NotRun(f"stale: {names} changed since {live.by} ran this session on {live.on}. Record it again")


def family_for(found: CaseFile, rules: Rules) -> Family:
    """The case's family. Texts that were stripped for other wording than these rules read count as not shown."""
    if found.case.kept is not None and not set(vocabulary(rules)) <= set(found.case.kept):
        forget_texts(found.family)
    return found.family
