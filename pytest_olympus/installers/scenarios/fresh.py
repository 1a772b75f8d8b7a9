"""An install where nothing is in the way: what it loads, where it writes, and what a second one does."""

from __future__ import annotations

import os
import posixpath
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from pytest_olympus.adapters import adapters
from pytest_olympus.findings import Finding
from pytest_olympus.formats.globs import matcher
from pytest_olympus.installers import codes, config_folders
from pytest_olympus.installers.arrival import faults_on_arrival
from pytest_olympus.installers.commands import Job, changes_the_machine, key_for
from pytest_olympus.installers.copies import written_in
from pytest_olympus.installers.footprint import Footprint, footprint_after, footprint_of
from pytest_olympus.installers.lived_in import belongings
from pytest_olympus.installers.parts import Key, Part, Parts, counterpart, parts_of
from pytest_olympus.installers.stage import Stage, name_of
from pytest_olympus.installers.step import Step
from pytest_olympus.pack.config.installer import PartKind
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.files import SHARED
from pytest_olympus.pack.model import Pack
from pytest_olympus.phrases import first_few
from pytest_olympus.sandbox.snapshot import Change


def loads_the_pack(stage: Stage) -> Iterator[Finding]:
    """A kind of part that it has begun to install must be whole. An entry of a list may leave kinds to the others."""
    step, declared = stage.install(), stage.job.pack
    installed = footprint_after(stage, step)
    found, wanted = installed.parts, parts_of(declared)
    begun = {key[:2] for key in wanted if counterpart(key, found)}
    if not begun:
        raise step.fault(codes.INSTALLS_NOTHING, "the install leaves no part of the declared pack")
    alone = len(listed(declared.setup.config.installer)) == 1
    owed = _owed_by([stage.job]) if alone else {}
    for key, part in wanted.items():
        if (key[:2] in begun or key in owed) and (finding := _shortfall(part, found, stage.installer.scope)):
            yield step.cite(finding)
    if config_folders.are_refused_by(stage.job):
        message = "it installs only where the runtime's config folder is absent, which it is not after one start"
        yield step.warning(codes.REFUSES_USER_FILE, message)
    yield from _new_faults(declared, installed, step)
    yield from faults_on_arrival(stage, step)


def cover_the_pack(jobs: Sequence[Job]) -> Iterator[Finding]:
    """The entries of a scope together install all of each runtime that they serve, and some entry serves each."""
    wanted = _owed_by(jobs)
    unserved = {key.runtime for key in wanted}
    for scope in dict.fromkeys(job.installer.scope for job in jobs):
        footprints = [footprint_of(job) for job in jobs if job.installer.scope == scope]
        found = {key: part for footprint in footprints for key, part in footprint.parts.items()}
        served = {SHARED}.union(*(footprint.runtimes for footprint in footprints))
        unserved -= served
        for key, part in wanted.items():
            if key.runtime in served and not counterpart(key, found) and (finding := _shortfall(part, found, scope)):
                yield finding
    for key, part in wanted.items():
        if key.runtime in unserved and not _is_optional(key):
            yield codes.INCOMPLETE.error(f"no entry of `installer` installs {key}", part.file.name)


def stays_in_its_scope(stage: Stage) -> Iterator[Finding]:
    installer = stage.installer
    steps = [stage.install(), *(stage.run(command) for command in (installer.update, installer.uninstall) if command)]
    for step in steps:
        yield from step.stray_writes()
        yield from written_outside(stage, step)
        for call in step.refused_calls:
            shown = shlex.join(call)[:200]
            if changes_the_machine(call):
                yield step.error(codes.OUTSIDE_SCOPE, f"it ran `{shown}`, which would change the user's machine")
            else:
                yield step.warning(codes.REFUSED_CALL, f"a mock refused `{shown}`. {key_for(call)}")
    for name in _topmost(
        [name for name in written_in(stage.source) if not _allowed(stage, stage.source.folder / name)]
    ):
        yield steps[0].error(
            codes.OUTSIDE_SCOPE, "it wrote to its own source. If that is meant, name it in `also_writes`", name
        )


def is_idempotent(stage: Stage) -> Iterator[Finding]:
    pieces = footprint_of(stage.job).pieces
    stage.install()
    step = stage.run(stage.installer.install)
    changes = {each.path: each for each in step.changes if each.path in pieces or not (each.before and each.after)}
    for place in _topmost(list(changes)):
        name = pieces[place].name if place in pieces else name_of(place)
        message = f"a second install {_verb(changes[place])} this. Write a file, and back it up, only when it differs"
        yield step.error(codes.NOT_IDEMPOTENT, message, name)
    users = {each.place for each in belongings(stage)}.difference(pieces)
    for change in step.changes:
        if change.path in users and _repeats_a_line(change):
            message = "a second install adds the same lines to this file again. Add them only if they are not there"
            yield step.warning(codes.NOT_IDEMPOTENT, message, name_of(change.path))
    if not step.ok:
        yield step.warning(codes.FAILED, f"a second install refuses to run. {step.cause}")


def written_outside(stage: Stage, step: Step) -> Iterator[Finding]:
    scope = "the project" if stage.installer.scope == "project" else "the home"
    parts = [place for place, piece in footprint_of(stage.job).pieces.items() if not piece.shared]
    for change in changes_outside(stage, step):
        message = f"it {_verb(change)} this, outside {scope}. If that is meant, name it in `also_writes`"
        if any(f"{place}/".startswith(f"{change.path}/") for place in parts):
            message = f"it installs parts of the pack here, outside {scope}. Correct `scope`, or where it puts them"
        yield step.error(codes.OUTSIDE_SCOPE, message, name_of(change.path))


def changes_outside(stage: Stage, step: Step) -> list[Change]:
    """Those outside the scope that `also_writes` does not allow."""
    inside = (f"{stage.root}/", "project/.git/") if stage.installer.scope == "project" else ("home/",)
    outside = {each.path: each for each in step.changes if not each.path.startswith(inside)}
    allowed = {place for place in outside if _allowed(stage, stage.folder / place)}
    on_the_way = {parent.as_posix() for place in allowed for parent in Path(place).parents}
    return [outside[place] for place in _topmost([place for place in outside if place not in allowed | on_the_way])]


def _repeats_a_line(change: Change) -> bool:
    if not (change.before and change.before.content and change.after and change.after.content):
        return False
    before, after = Counter(change.before.content.splitlines()), Counter(change.after.content.splitlines())
    return any(line.strip() and after[line] > times for line, times in before.items())


def _verb(change: Change) -> str:
    return "changed" if change.before and change.after else "added" if change.after else "removed"


def _shortfall(part: Part, found: Parts, scope: str) -> Finding | None:
    key, other = part.key, counterpart(part.key, found)
    if _is_optional(key) or (other and part.substance <= other.substance):
        return None
    # A project's settings and instructions need not be forced on all of a user's projects, nor the other way round.
    elsewhere = part.shared and (part.file.scope == "project") != (scope == "project")
    report = codes.INCOMPLETE.warning if elsewhere else codes.INCOMPLETE.error
    # With no name in it, the message is the same for all files that share the fault.
    subject = "it" if part.shared or key.name in part.file.dest else str(key)
    if other is None:
        message = f"a {scope} install leaves {subject} out, or puts it where it does not load"
        if key.kind in get_args(PartKind) and all(each.kind != key.kind for each in found):
            message += f". If users get {key.kind}s another way, set `leaves_out: [{key.kind}]`"
        return report(message, part.file.name)
    listing = first_few(sorted(part.substance - other.substance))
    return report(f"after a {scope} install {subject} lacks its {listing}", part.file.name)


def _owed_by(jobs: Sequence[Job]) -> Parts:
    """The pack's parts, less those that a runtime offers by itself, and the kinds that every entry `leaves_out`."""
    pack = jobs[0].pack
    offered: set[str] = set()
    for adapter in adapters():
        offered.update(adapter.installing.offered_elsewhere(pack))
    owed = {}
    for key, part in parts_of(pack).items():
        is_left_out = all(key.kind in job.installer.leaves_out for job in jobs)
        if not is_left_out and part.file.name not in offered:
            owed[key] = part
    return owed


def _is_optional(key: Key) -> bool:
    """A repository's AGENTS.md is mostly for those who work on the pack."""
    return key.kind == "instructions" and key.name.startswith("AGENTS.")


def _new_faults(declared: Pack, installed: Footprint, step: Step) -> Iterator[Finding]:
    known = {(each.code, posixpath.basename(each.file or "")) for each in declared.findings}
    for each in installed.findings:
        if not each.warning and (each.code, posixpath.basename(each.file or "")) not in known:
            yield step.error(codes.BREAKS_PACK, f"once installed: {each.message} ({each.code})", each.file)


def _allowed(stage: Stage, path: Path) -> bool:
    globs = stage.commands.filled(stage.installer.also_writes)
    return any(matcher(Path(os.path.normpath(glob)).as_posix())(path.as_posix()) for glob in globs)


def _topmost(places: list[str]) -> list[str]:
    """A new folder stands for all that is in it."""
    given = set(places)
    return [place for place in places if posixpath.dirname(place) not in given]
