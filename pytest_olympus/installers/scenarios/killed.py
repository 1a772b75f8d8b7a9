"""An install that is killed midway.

It is paused after each change to a folder that holds the user's files, and killed as soon as one of them is neither in
place nor in a backup. If that never happens, a second install is killed halfway. Then it runs again, and all of the
user's work must be there. A backup that outlasts the kill, but that the next install replaces, is only a warning.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, user
from pytest_olympus.installers.footprint import footprint_of
from pytest_olympus.installers.mirror import Mirror
from pytest_olympus.installers.stage import UNWATCHED, Stage
from pytest_olympus.installers.step import Step
from pytest_olympus.installers.stepping import stepped
from pytest_olympus.installers.user import Work
from pytest_olympus.sandbox.stamps import stamps


@dataclass
class _Walk:
    """How an install went that was stopped after each of its `changes`, and maybe `killed` at the last."""

    step: Step
    changes: int
    killed: bool


def loses_nothing(stage: Stage) -> Iterator[Finding]:
    footprint = footprint_of(stage.job)
    harmless = [*user.neighbours(stage, footprint), *user.notes(stage, footprint)]
    in_the_way = [piece.place for piece in footprint.samples if not piece.shared][:1]
    groups = [harmless, *([place] for place in dict.fromkeys([*user.shared_places(stage, footprint), *in_the_way]))]
    everything = list(dict.fromkeys(place for group in groups for place in group))
    installs = killed = rewrites = False
    with stage.saved() as empty:
        # An installer may refuse over some of the user's work, and then tells nothing about the rest.
        for places in (everything, *groups, []):
            if killed and not places:
                break
            works = _set_out(stage, empty, places)
            whole = _walk(stage, works)
            if not (whole.killed or whole.step.ok):
                continue
            if places and not (whole.killed or whole.step.written):  # it gave way to the user's work
                installs = True
                continue
            rewrites = rewrites or _rewrites_a_file(whole.step)
            walk = whole if whole.killed else _kill_midway(stage, empty, places, whole.changes)
            installs, killed = True, killed or walk.killed
            yield from _judge(stage, walk, works)
            if places is everything:
                break
    if not installs:
        raise whole.step.fault(codes.FAILED, f"a fresh install failed. {whole.step.cause}")
    # An install that only adds files has no moment at which one of the user's is gone.
    if rewrites and not killed:
        raise NotRun("the install always ended before it could be killed")


def _rewrites_a_file(step: Step) -> bool:
    return any(place in step.before.entries for place in step.written)


def _set_out(stage: Stage, empty: Mirror, places: Sequence[str]) -> list[Work]:
    empty.restore()
    return [user.write_own(stage, place) for place in places]


def _kill_midway(stage: Stage, empty: Mirror, places: Sequence[str], changes: int) -> _Walk:
    # Where changes are found by polling, a quick install can get away.
    for last in ((changes + 1) // 2, 1, 1, 1):
        walk = _walk(stage, _set_out(stage, empty, places), last)
        if walk.killed:
            break
    return walk


def _walk(stage: Stage, works: Sequence[Work], last: int | None = None) -> _Walk:
    """Kill the install at its `last` change, or as soon as some work is gone, as it is while rewritten in place."""
    installer, before = stage.installer, stage.snapshot()
    changes, killed = 0, False
    with stepped(stage.commands, installer.install, _watched(stage), installer.timeout) as (process, moments):
        for moment in moments:
            changes += moment == "changed"
            # The whole walk has already looked at each moment before the `last`.
            if killed := bool(user.lost(stage, works)) if last is None else changes >= max(last, 1):
                break
        hung = not killed and process.poll() is None
        result = process.kill()
    argv = tuple(stage.commands.filled(installer.install))
    step = stage.step_since(before, replace(result, argv=argv, timed_out=hung))
    return _Walk(step, changes, killed and not step.ok)


def _judge(stage: Stage, walk: _Walk, works: Sequence[Work]) -> Iterator[Finding]:
    """The next install may bring back what the killed one had put aside."""
    gone = user.lost(stage, works)
    replaced = [work for work in works if (stage.folder / work.place).is_file() and not work.in_place(stage)]
    again = stage.run(stage.installer.install)
    for work in user.lost(stage, works):
        if work in gone:
            message = f"killed midway, the install lost the user's own {work.name}"
            yield walk.step.error(
                codes.KILLED, f"{message}. Back it up first, or write beside it and rename", work.name
            )
        elif work in replaced:
            # One backup under a fixed name is sound, though it lasts only until the file differs again.
            message = "after a kill, the next install put a half-written file in place of the backup of the user's own"
            yield again.warning(codes.KILLED, f"{message} {work.name}. Give each backup a new name", work.name)
        else:
            yield again.error(
                codes.KILLED, f"the install after a killed one lost the user's own {work.name}", work.name
            )


def _watched(stage: Stage) -> list[Path]:
    """The folders that are there from the start, which hold all of the user's work."""
    found = stamps(stage.folder, UNWATCHED | {"project/.git"})
    return [stage.folder / name for name, stamp in found.items() if stamp.kind == "folder"]
