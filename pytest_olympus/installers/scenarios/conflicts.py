"""An install that meets the user's work."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pytest_olympus.findings import Code, Finding
from pytest_olympus.installers import codes, user
from pytest_olympus.installers.footprint import Footprint, Piece, footprint_of
from pytest_olympus.installers.mirror import remove
from pytest_olympus.installers.parts import parts_of
from pytest_olympus.installers.settings import OwnConfig, own_configs
from pytest_olympus.installers.stage import Stage, Step, name_of
from pytest_olympus.installers.user import Work
from pytest_olympus.sandbox.folders import write_file


def reinstall_keeps_an_edit(stage: Stage) -> Iterator[Finding]:
    stage.install()
    yield from _each_edit_survives(stage, stage.installer.install, "a second install")


def update_keeps_an_edit(stage: Stage) -> Iterator[Finding]:
    assert stage.installer.update
    stage.install()
    stage.succeed(stage.installer.update, "an update, straight after an install,")
    yield from _each_edit_survives(stage, stage.installer.update, "an update")


def keeps_an_own_file(stage: Stage) -> Iterator[Finding]:
    for batch in stage.trials(footprint_of(stage.job).batches):
        yield from own_files_survive(stage, batch, stage.installer.install, "an install")


def keeps_other_work(stage: Stage) -> Iterator[Finding]:
    """Each kind is tried alone, since a refusal over one would hide what happens to the rest."""
    footprint = footprint_of(stage.job)
    groups = [user.neighbours(stage, footprint), *([place] for place in user.shared_places(stage, footprint))]
    configs = [config for place, table in footprint.settings.items() for config in own_configs(place, table)]
    for group in stage.trials([*filter(None, groups), *configs, None]):
        if isinstance(group, OwnConfig):
            yield from _keys_survive(stage, group, footprint)
            continue
        command, places = stage.installer.install, group
        if places is None:  # work that the user adds once the pack is there
            stage.install()
            command, places = stage.installer.update or command, user.neighbours(stage, footprint)
        works = [user.write_own(stage, place) for place in places]
        step = stage.run(command)
        yield from must_stay(stage, step, works, footprint)
        if not step.ok and works:
            yield codes.REFUSES_USER_FILE.warning(f"it refuses to run beside the user's own {works[0].name}")


def refusal_changes_nothing(stage: Stage) -> Iterator[Finding]:
    samples = footprint_of(stage.job).samples
    for piece in stage.trials([*samples, None]):
        if piece:
            work = user.write_own(stage, piece.place)
        else:  # an edit in the way, and beside it something to repair
            stage.install()
            first, *_, last = sorted(samples * 2, key=lambda each: each.place)
            if first != last:
                remove(user.detach(stage, first.place))
            work = user.edit(stage, last)
        yield from refused_cleanly(stage.run(stage.installer.install), work)


def refused_cleanly(step: Step, work: Work) -> Iterator[Finding]:
    if not step.ok and step.changes:
        first = name_of(step.changes[0].path)
        yield step.error(codes.REFUSAL_WRITES, f"it refused over {work.name}, but had already changed {first}", first)


def edits_survive(stage: Stage, batch: Iterable[Piece], command: Sequence[str], what: str) -> Iterator[Finding]:
    works = {user.edit(stage, piece): piece for piece in batch}
    return must_survive(stage, command, works, codes.LOSES_EDIT, f"{what} lost the user's edit to")


def own_files_survive(stage: Stage, batch: Iterable[Piece], command: Sequence[str], what: str) -> Iterator[Finding]:
    works = {user.write_own(stage, piece.place): piece for piece in batch}
    return must_survive(stage, command, works, codes.LOSES_USER_FILE, f"{what} lost the user's own file at")


def must_survive(
    stage: Stage, command: Sequence[str], works: Mapping[Work, Piece], code: Code, loss: str
) -> Iterator[Finding]:
    """A second run loses what the first kept if that took the user's version for its own, or reuses its backup."""
    for repeated in ("", ", when it was run once more"):
        step = stage.run(command)
        lost = user.lost(stage, works)
        for work in lost:
            # The message is the same for all other files that share the fault, so that they are grouped.
            names = f"{lost[0].name}{'' if work is lost[0] else ', and this file too'}"
            yield step.error(code, f"{loss} {names}{repeated}. Refuse, keep it or back it up", works[work].name)
        if lost or not step.changes:
            return


def must_stay(stage: Stage, step: Step, works: Iterable[Work], footprint: Footprint) -> Iterator[Finding]:
    """The user's work must still be read. A backup will do only where the pack has a file of its own."""
    for work in works:
        if work.in_place(stage) or any(work.is_in(part.file.path) for part in parts_of(stage.read()).values()):
            continue
        if user.lost(stage, [work]):
            yield step.error(codes.LOSES_USER_FILE, f"the user's own {work.name} is lost", work.name)
            continue
        message = step.told(f"the user's own {work.name} was moved to a backup, so it no longer applies")
        report = codes.LOSES_USER_FILE.warning if work.place in footprint.pieces else codes.LOSES_USER_FILE.error
        yield report(message, work.name)


def _keys_survive(stage: Stage, config: OwnConfig, footprint: Footprint) -> Iterator[Finding]:
    """Where both set a key, one must give way, so refusing and backing up are sound."""
    packs = footprint.settings[config.place]
    assert isinstance(packs, dict)

    def install_over(users: OwnConfig) -> Step:
        empty.restore()
        write_file(stage.folder, users.place, users.text)
        return stage.run(stage.installer.install)

    with stage.saved() as empty:
        step = install_over(config)
        lost = config.lost_keys(stage, step, lambda: install_over(OwnConfig(config.place, packs)))
    if lost:
        keys, name = ", ".join(f"`{key}`" for key in lost[:8]), name_of(config.place)
        message = f"an install lost what the user had set under {keys} in {name}. Refuse, keep it or back it up"
        yield step.error(codes.LOSES_USER_FILE, message, name)


def _each_edit_survives(stage: Stage, command: Sequence[str], what: str) -> Iterator[Finding]:
    for batch in stage.trials(footprint_of(stage.job).batches):
        yield from edits_survive(stage, batch, command, what)
