"""An install where nothing is in the way: what it loads, where it writes, and what a second one does."""

from __future__ import annotations

import os
import posixpath
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_olympus.findings import Finding
from pytest_olympus.formats.globs import matcher
from pytest_olympus.installers import codes
from pytest_olympus.installers.commands import Job, changes_the_machine
from pytest_olympus.installers.copies import written_in
from pytest_olympus.installers.footprint import Footprint, footprint_after, footprint_of
from pytest_olympus.installers.parts import Key, Part, Parts, counterpart, parts_of
from pytest_olympus.installers.stage import Stage, Step, name_of
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.files import SHARED
from pytest_olympus.pack.model import Pack
from pytest_olympus.sandbox.snapshot import Change


def loads_the_pack(stage: Stage) -> Iterator[Finding]:
    """One entry of a list may leave whole kinds of parts to the others."""
    step, declared = stage.install(), stage.job.pack
    installed = footprint_after(stage, step)
    found, wanted = installed.parts, parts_of(declared)
    begun = {key[:2] for key in wanted if counterpart(key, found)}
    if not begun:
        raise step.fault(codes.INSTALLS_NOTHING, "the install leaves no part of the declared pack")
    alone = len(listed(declared.setup.config.installer)) == 1
    for key, part in wanted.items():
        if (alone or key[:2] in begun) and (finding := _shortfall(part, found, stage.installer.scope)):
            yield finding if finding.warning else step.error(codes.INCOMPLETE, finding.message, finding.file)
    yield from _new_faults(declared, installed, step)


def cover_the_pack(jobs: Sequence[Job]) -> Iterator[Finding]:
    """The entries of a scope together install all of each runtime that they serve, and some entry serves each."""
    wanted = parts_of(jobs[0].pack)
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
                yield codes.REFUSED_CALL.warning(f"a mock refused `{shown}`. Script it under `mocks`")
    for name in _topmost(
        [name for name in written_in(stage.source) if not _allowed(stage, stage.source.folder / name)]
    ):
        yield codes.OUTSIDE_SCOPE.error(steps[0].told("the installer wrote to its own source"), name)


def is_idempotent(stage: Stage) -> Iterator[Finding]:
    pieces = footprint_of(stage.job).pieces
    stage.install()
    step = stage.run(stage.installer.install)
    changes = {each.path: each for each in step.changes if each.path in pieces or not (each.before and each.after)}
    for place in _topmost(list(changes)):
        name = pieces[place].name if place in pieces else name_of(place)
        yield step.error(codes.NOT_IDEMPOTENT, f"a second install {_verb(changes[place])} {name_of(place)}", name)
    if not step.ok:
        yield codes.FAILED.warning(step.told("a second install refuses to run"))


def written_outside(stage: Stage, step: Step) -> Iterator[Finding]:
    inside = (f"{stage.root}/", "project/.git/") if stage.installer.scope == "project" else ("home/",)
    outside = {each.path: each for each in step.changes if not each.path.startswith(inside)}
    allowed = {place for place in outside if _allowed(stage, stage.folder / place)}
    on_the_way = {parent.as_posix() for place in allowed for parent in Path(place).parents}
    scope = "{target}" if stage.installer.scope == "project" else "{home}"
    for place in _topmost([place for place in outside if place not in allowed | on_the_way]):
        message = f"it {_verb(outside[place])} {place}, outside {scope}. If that is meant, name it in `also_writes`"
        yield step.error(codes.OUTSIDE_SCOPE, message, name_of(place))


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
        return report(f"{subject} does not load after a {scope} install", part.file.name)
    lost = sorted(part.substance - other.substance)
    listing = ", ".join(lost[:8]) + (f" and {len(lost) - 8} more" if len(lost) > 8 else "")
    return report(f"after a {scope} install {subject} lacks its {listing}", part.file.name)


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
