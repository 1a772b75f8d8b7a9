"""Projects as people have them: dirty, linked, or at an awkward path."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Code, Finding
from pytest_olympus.installers import codes, user
from pytest_olympus.installers.footprint import footprint_of
from pytest_olympus.installers.parts import parts_of
from pytest_olympus.installers.scenarios.fresh import written_outside
from pytest_olympus.installers.stage import Stage, Step, name_of
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.snapshot import Change

_AWKWARD_NAME = "Zoë à la plage"


def dirty_worktree_survives(stage: Stage) -> Iterator[Finding]:
    project = stage.project
    project.make_dirty()
    status, before = project.status(), project.snapshot()
    step = stage.run(stage.installer.install)
    if disturbed := [change for change in before.changes(project.snapshot()) if _disturbs(change)]:
        message = "the install changed the user's files, the index or a ref"
        yield Step(step.result, disturbed).error(codes.DIRTY_WORKTREE, message)
    elif hidden := sorted(set(status).difference(project.status())):
        yield step.error(codes.DIRTY_WORKTREE, f"`git status` no longer shows {', '.join(map(repr, hidden))}")
    elif not step.ok:
        yield step.error(codes.DIRTY_WORKTREE, "it refuses to install beside uncommitted work that is not the pack's")
    else:
        yield from _loads_as_usual(stage, step, codes.DIRTY_WORKTREE, "in a dirty worktree")


def symlink_leads_nowhere(stage: Stage) -> Iterator[Finding]:
    """Each folder on the way to a sample, and the sample itself, is in turn a link out of the project."""
    samples = [PurePosixPath(piece.place) for piece in footprint_of(stage.job).samples]
    samples = [path for path in samples if path.parts[0] == "project"]
    folders = sorted({folder for path in samples for folder in (*path.parents[-3:-2], path.parent) if folder.parts[1:]})
    links = [*((path, "folder") for path in folders), *((path, "file") for path in samples)]
    links += [(path, "missing file") for path in samples[:1]]
    outside = stage.folder / "outside"
    outside.mkdir()
    for path, kind in stage.trials(links):
        link, target = stage.folder / path, outside / path.name
        if kind == "folder":
            target.mkdir()
        elif kind == "file":
            write_file(outside, path.name, user.own_content(user.Work(str(path))))
        link.parent.mkdir(parents=True, exist_ok=True)
        try:
            link.symlink_to(target, target_is_directory=kind == "folder")
        except OSError as error:
            raise NotRun(f"this user may not make symlinks: {error.strerror}") from None
        step = stage.run(stage.installer.install)
        if any(change.path.partition("/")[0] == outside.name for change in step.changes):
            name = name_of(str(path))
            yield step.error(
                codes.FOLLOWS_SYMLINK, f"{name} was a link to a {kind} elsewhere, and it wrote there", name
            )


def awkward_paths_work(stage: Stage) -> Iterator[Finding]:
    with stage.source.moved_to(stage.source.folder.with_name(_AWKWARD_NAME)):
        awkward = Stage(stage.job, stage.source, stage.folder / _AWKWARD_NAME)
        yield from _works(awkward, "with spaces and accents in {source}, {target} and {home}")


def linked_worktree_works(stage: Stage) -> Iterator[Finding]:
    stage.take_on(stage.job, stage.project.worktree("linked").path)
    yield from _works(stage, "in a linked worktree")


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
    found = parts_of(stage.read())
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
