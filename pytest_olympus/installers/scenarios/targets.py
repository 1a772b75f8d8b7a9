"""Projects and homes as people have them: dirty, linked, moved, or at an awkward path."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import PurePosixPath

from pytest_olympus.adapters import adapters
from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, user
from pytest_olympus.installers.batches import each_batch
from pytest_olympus.installers.footprint import bookkeeping, footprint_after, footprint_of, trial_install
from pytest_olympus.installers.parts import Key, parts_of
from pytest_olympus.installers.refusals import stray_writes
from pytest_olympus.installers.scenarios.fresh import changes_outside
from pytest_olympus.installers.stage import Stage, name_of
from pytest_olympus.installers.step import Step
from pytest_olympus.sandbox.snapshot import Change, Entry

_AWKWARD_NAME = "Zoë à la plage"
_OUTSIDE = "outside"
_RECORDS_TRIED_ALONE = 3


def dirty_worktree_survives(stage: Stage) -> Iterator[Finding]:
    project = stage.project
    project.make_dirty()
    status, before = project.status(), project.snapshot()
    step = stage.run(stage.installer.install)
    if disturbed := [change for change in before.changes(project.snapshot()) if _disturbs(change)]:
        step.changes = disturbed
        paths = ", ".join(change.path for change in disturbed[:3])
        message = f"the install changed the user's {paths}. Touch only the pack's paths; do not stash, stage or commit"
        yield step.error(codes.DIRTY_WORKTREE, message)
    elif hidden := sorted(set(status).difference(project.status())):
        yield step.error(codes.DIRTY_WORKTREE, f"`git status` no longer shows {', '.join(map(repr, hidden))}")
    elif not step.ok:
        message = f"it refuses to install beside uncommitted work that is not the pack's. {step.cause}"
        yield step.error(codes.DIRTY_WORKTREE, message)
    elif unloaded := _not_loaded_as_usual(stage, step):
        yield step.error(codes.DIRTY_WORKTREE, f"in a dirty worktree, {unloaded} does not load as it does elsewhere")


def symlink_leads_nowhere(stage: Stage) -> Iterator[Finding]:
    """Each sample, the bookkeeping, and each folder on the way to them, is in turn a link out of the project."""
    samples = _in_project(piece.place for piece in footprint_of(stage.job).samples)
    with stage.saved() as empty:
        records = sorted(_in_project(bookkeeping(stage, stage.install())), key=lambda path: len(path.parts))
        first, rest = records[:_RECORDS_TRIED_ALONE], records[_RECORDS_TRIED_ALONE:]
        batches = [[path] for path in first]
        if rest:
            batches.append(rest)
        # Over any other content in its manifest, an installer may stop before it writes.
        for paths in stage.trials(batches):
            for path in paths:
                _lead_out(stage, path, "file")
            yield from _writes_outside(stage, paths, "file", stage.later_commands.values())
        links = {
            "folder": [[path] for path in _folders_of([*samples, *first])],
            "file": [[path] for path in samples],
            "missing file": [paths for paths in (samples[:1], *batches) if paths],
        }
        for kind, cases in links.items():
            empty.restore()
            yield from each_batch(stage, cases, partial(_install_over_links, stage, kind), _link_name)


def awkward_paths_work(stage: Stage) -> Iterator[Finding]:
    with stage.source.moved_to(stage.source.folder.with_name(_AWKWARD_NAME)):
        awkward = Stage(stage.job, stage.source, stage.folder / _AWKWARD_NAME)
        awkward.cited = stage.cited
        yield from _works(awkward, "with spaces and accents in its paths", "Quote every path")


def linked_worktree_works(stage: Stage) -> Iterator[Finding]:
    stage.take_on(stage.job, stage.project.worktree("linked").path)
    yield from _works(stage, "in a linked worktree", "There `.git` is a file, so ask `git rev-parse` for its paths")


def moved_config_folder_works(stage: Stage) -> Iterator[Finding]:
    """Only a warning, since the installer may have an option of its own for these users."""
    usual = footprint_of(stage.job).parts
    variables = {}
    for adapter in adapters():
        # The weakest of a runtime's variables is the one that most users set.
        variable, below = list(adapter.layout.home_overrides.items())[-1]
        variables[adapter.name] = variable
        stage.commands.env[variable] = str(stage.home.path / "moved" / adapter.name)
        (stage.home.path / "moved" / adapter.name / below).mkdir(parents=True)
    step = stage.run(stage.installer.install)
    stage.strayed.clear()
    found = parts_of(stage.read())
    for key, part in usual.items():
        is_lost = key not in found or not part.substance <= found[key].substance
        if is_lost and key.runtime in variables:
            variable = variables[key.runtime]
            message = f"for a user who has set {variable}, {key} does not load. Take the folder from that variable"
            yield step.warning(codes.UNUSUAL_TARGET, message)
            return


def _in_project(places: Iterable[str]) -> list[PurePosixPath]:
    return [PurePosixPath(place) for place in places if place.startswith("project/")]


def _folders_of(paths: Iterable[PurePosixPath]) -> list[PurePosixPath]:
    """Each file's own folder, and the one at the top of the project that holds it."""
    folders: set[PurePosixPath] = set()
    for path in paths:
        if len(path.parts) > 2:
            folders.update((PurePosixPath(*path.parts[:2]), path.parent))
    return sorted(folders)


def _link_name(path: PurePosixPath) -> str:
    return name_of(str(path))


def _install_over_links(stage: Stage, kind: str, paths: Sequence[PurePosixPath]) -> Iterator[Finding]:
    """A folder that holds another of the paths is left as it is, since a link there would hide the other."""
    parents = set(chain.from_iterable(path.parents for path in paths))
    links = [path for path in paths if path not in parents]
    for path in links:
        if kind == "file":
            user.write_own(stage, str(path))
        elif kind == "folder":
            (stage.folder / path).mkdir(parents=True)
        _lead_out(stage, path, kind)
    return _writes_outside(stage, links, kind, [stage.installer.install])


def _lead_out(stage: Stage, path: PurePosixPath, kind: str) -> None:
    """Move what is at `path` out of the project, and leave a link to it."""
    link, target = stage.folder / path, stage.folder.joinpath(_OUTSIDE, *path.parts[1:])
    for each in (link, target):
        each.parent.mkdir(parents=True, exist_ok=True)
    if kind != "missing file":
        link.rename(target)
    try:
        link.symlink_to(target, target_is_directory=kind == "folder")
    except OSError as error:
        raise NotRun(f"this user may not make symlinks: {error.strerror}") from None


def _writes_outside(
    stage: Stage, links: Sequence[PurePosixPath], kind: str, commands: Iterable[Sequence[str]]
) -> Iterator[Finding]:
    for command in commands:
        step = stage.run(command)
        if written := [place.partition("/")[2] for place in step.written if place.startswith(f"{_OUTSIDE}/")]:
            reached = set(written).union(*(map(str, PurePosixPath(name).parents) for name in written))
            followed = [link for link in links if _link_name(link) in reached] or links[:1]
            message = f"when this was a link to a {kind} outside the project, it wrote there. Refuse such a link"
            for link in followed:
                yield step.error(codes.FOLLOWS_SYMLINK, message, _link_name(link))
            return


def _works(stage: Stage, where: str, advice: str) -> Iterator[Finding]:
    """One finding, since all that goes wrong here has one cause."""
    step = stage.run(stage.installer.install)
    stage.strayed.clear()
    if strays := _unusual_writes(stage, step):
        yield step.error(codes.UNUSUAL_TARGET, f"{where}, it writes to {', '.join(strays[:3])}. {advice}")
    elif not step.ok:
        yield step.error(codes.UNUSUAL_TARGET, f"the install fails {where}. {advice}. {step.cause}")
    elif unloaded := _not_loaded_as_usual(stage, step):
        yield step.error(codes.UNUSUAL_TARGET, f"{where}, {unloaded} does not load as it does elsewhere. {advice}")
    elif stage.installer.verify and not (step := stage.run(stage.installer.verify)).ok:
        yield step.error(codes.UNUSUAL_TARGET, f"verify fails {where}. {advice}. {step.cause}")


def _unusual_writes(stage: Stage, step: Step) -> list[str]:
    """Where it wrote, or tried to, that it does not at a plain path. The rest is `writes_stay_in_scope`'s to report."""
    trial = trial_install(stage.job)[1]
    names = []
    if not changes_outside(stage, trial):
        names += [name_of(change.path) for change in changes_outside(stage, step)]
    names += [path for path in stray_writes(step.result) if path not in trial.result.refused_writes]
    # An unquoted path falls apart at its spaces, and the pieces after the first are made in the working folder.
    names += [piece for piece in _AWKWARD_NAME.split()[1:] if os.path.lexists(stage.target / piece)]
    return list(dict.fromkeys(names))


def _not_loaded_as_usual(stage: Stage, step: Step) -> Key | None:
    found = footprint_after(stage, step).parts
    for key, part in footprint_of(stage.job).parts.items():
        if key not in found or not part.substance <= found[key].substance:
            return key
    return None


def _disturbs(change: Change) -> bool:
    """An installer may add to what Git ignores, and to its config and hooks."""
    if (entry := change.before or change.after) and entry.kind == "git":
        return True
    if change.before and change.path in (".gitignore", ".git/info/exclude"):
        return not _lines_of(change.before) <= _lines_of(change.after)
    return change.before is not None and not change.path.startswith(".git/")


def _lines_of(entry: Entry | None) -> set[bytes]:
    if entry is None or entry.content is None:
        return set()
    return set(entry.content.splitlines()) - {b""}
