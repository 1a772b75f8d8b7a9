"""Projects as people have them: dirty, linked, or at an awkward path."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Code, Finding
from pytest_olympus.installers import codes, user
from pytest_olympus.installers.footprint import bookkeeping, footprint_after, footprint_of
from pytest_olympus.installers.scenarios.fresh import written_outside
from pytest_olympus.installers.stage import Stage, Step, name_of
from pytest_olympus.sandbox.snapshot import Change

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
        yield step.error(codes.DIRTY_WORKTREE, "the install changed the user's files, the index or a ref")
    elif hidden := sorted(set(status).difference(project.status())):
        yield step.error(codes.DIRTY_WORKTREE, f"`git status` no longer shows {', '.join(map(repr, hidden))}")
    elif not step.ok:
        yield step.error(codes.DIRTY_WORKTREE, "it refuses to install beside uncommitted work that is not the pack's")
    else:
        yield from _loads_as_usual(stage, step, codes.DIRTY_WORKTREE, "in a dirty worktree")


def symlink_leads_nowhere(stage: Stage) -> Iterator[Finding]:
    """Each sample, the bookkeeping, and each folder on the way to them, is in turn a link out of the project."""
    samples = _in_project(piece.place for piece in footprint_of(stage.job).samples)
    with stage.saved() as empty:
        records = sorted(_in_project(bookkeeping(stage, stage.install())), key=lambda path: len(path.parts))
        first, rest = records[:_RECORDS_TRIED_ALONE], records[_RECORDS_TRIED_ALONE:]
        batches = [*([path] for path in first), *filter(None, [rest])]
        # Over any other content in its manifest, an installer may stop before it writes.
        for paths in stage.trials(batches):
            for path in paths:
                _lead_out(stage, path, "file")
            yield from _writes_outside(stage, paths, "file", stage.later_commands.values())
        folders = {
            each for path in (*samples, *first) for each in (*path.parents[-3:-2], path.parent) if each.parts[1:]
        }
        links = [*(([path], "folder") for path in sorted(folders)), *(([path], "file") for path in samples)]
        links += [(paths, "missing file") for paths in (samples[:1], *batches) if paths]
        for paths, kind in links:
            empty.restore()
            for path in paths:
                if kind == "file":
                    user.write_own(stage, str(path))
                elif kind == "folder":
                    (stage.folder / path).mkdir(parents=True)
                _lead_out(stage, path, kind)
            yield from _writes_outside(stage, paths, kind, [stage.installer.install])


def awkward_paths_work(stage: Stage) -> Iterator[Finding]:
    with stage.source.moved_to(stage.source.folder.with_name(_AWKWARD_NAME)):
        awkward = Stage(stage.job, stage.source, stage.folder / _AWKWARD_NAME)
        yield from _works(awkward, "with spaces and accents in {source}, {target} and {home}")


def linked_worktree_works(stage: Stage) -> Iterator[Finding]:
    stage.take_on(stage.job, stage.project.worktree("linked").path)
    yield from _works(stage, "in a linked worktree")


def _in_project(places: Iterable[str]) -> list[PurePosixPath]:
    return [PurePosixPath(place) for place in places if place.startswith("project/")]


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
            name = name_of(str(next((link for link in links if name_of(str(link)) in written), links[0])))
            message = f"{name} was a link to a {kind} elsewhere, and it wrote there"
            yield step.error(codes.FOLLOWS_SYMLINK, message, name)
            return


def _works(stage: Stage, where: str) -> Iterator[Finding]:
    step = stage.run(stage.installer.install)
    if not step.ok:
        yield step.error(codes.UNUSUAL_TARGET, f"the install fails {where}")
        return
    yield from _loads_as_usual(stage, step, codes.UNUSUAL_TARGET, where)
    yield from written_outside(stage, step)
    if stage.installer.verify and not (step := stage.run(stage.installer.verify)).ok:
        yield step.error(codes.UNUSUAL_TARGET, f"verify fails {where}")


def _loads_as_usual(stage: Stage, step: Step, code: Code, where: str) -> Iterator[Finding]:
    found = footprint_after(stage, step).parts
    for key, part in footprint_of(stage.job).parts.items():
        if key not in found or not part.substance <= found[key].substance:
            yield step.error(code, f"{where}, {key} does not load as it does elsewhere")
            return


def _disturbs(change: Change) -> bool:
    """An installer may add to what Git ignores, and to its config and hooks."""
    if (entry := change.before or change.after) and entry.kind == "git":
        return True
    if change.before and change.path in (".gitignore", ".git/info/exclude"):
        before, after = (((each and each.content) or b"").splitlines() for each in (change.before, change.after))
        return not set(filter(None, before)) <= set(after)
    return change.before is not None and not change.path.startswith(".git/")
