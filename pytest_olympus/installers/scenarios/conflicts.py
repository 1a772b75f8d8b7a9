"""An install that meets the user's work."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pytest_olympus.adapters import adapters
from pytest_olympus.findings import Code, Finding
from pytest_olympus.installers import codes, user
from pytest_olympus.installers.batches import each_piece
from pytest_olympus.installers.footprint import Piece, footprint_of
from pytest_olympus.installers.mirror import Mirror, remove
from pytest_olympus.installers.settings import OwnConfig, own_configs
from pytest_olympus.installers.stage import Stage, name_of
from pytest_olympus.installers.step import Step
from pytest_olympus.installers.tables import Settings, listing, read_settings, settings_in
from pytest_olympus.installers.user import Work
from pytest_olympus.sandbox.folders import write_file

_LOST_EDIT = "lost the user's edit to this file"
_LOST_OWN_FILE = "lost a file that the user had in this one's place"


def reinstall_keeps_an_edit(stage: Stage) -> Iterator[Finding]:
    stage.install()
    if stage.installer.update:
        yield from each_edit_survives(stage, stage.installer.install, "a second install")
    else:
        yield from _updating_keeps_an_edit(stage, stage.installer.install, "a second install")


def update_keeps_an_edit(stage: Stage) -> Iterator[Finding]:
    assert stage.installer.update
    stage.install()
    stage.succeed(stage.installer.update, "an update, straight after an install,")
    yield from _updating_keeps_an_edit(stage, stage.installer.update, "an update")


def _updating_keeps_an_edit(stage: Stage, command: Sequence[str], what: str) -> Iterator[Finding]:
    """A command with nothing new to install may touch no file. With no earlier release to try, we make a later one."""
    with stage.saved() as installed:
        findings = list(each_edit_survives(stage, command, what))
        yield from findings
        if stage.installer.upgrade_from or any(not finding.warning for finding in findings):
            return
        installed.restore()
        if piece := _updated_piece(stage, command):
            installed.restore()
            yield from edits_survive(stage, [piece], command, f"{what}, after a change to the pack,")
        else:
            yield codes.NOT_EXERCISED.warning(
                f"updating a file that the user has edited was not exercised, since {what} could not be made to "
                "install a changed file. Name an earlier release in `upgrade_from`"
            )


def _updated_piece(stage: Stage, command: Sequence[str]) -> Piece | None:
    """Change one of the pack's files in the copy of the source. Gives its piece if `command` installs the change."""
    source = stage.source.folder.resolve()
    for piece in footprint_of(stage.job).samples:
        original = (source / piece.name).resolve()
        if not piece.shared and original.is_file() and original.is_relative_to(source):
            change = Work(piece.place, key="a later release")
            user.add_mark(original, change)
            stage.run(command)
            return piece if change.in_place(stage) else None
    return None


def keeps_an_own_file(stage: Stage) -> Iterator[Finding]:
    install = stage.installer.install

    def attempt(batch: Sequence[Piece]) -> tuple[Step, Iterable[Finding]]:
        works = {user.write_own(stage, piece.place): piece for piece in batch}
        step = stage.run(install)
        if len(batch) == 1:
            stage.over_own_file[batch[0].place] = step
        return step, must_survive(stage, install, works, codes.LOSES_USER_FILE, f"an install {_LOST_OWN_FILE}", step)

    return each_piece(stage, attempt)


def refusal_changes_nothing(stage: Stage) -> Iterator[Finding]:
    samples = footprint_of(stage.job).samples
    untried = []
    for sample in samples:
        if seen := stage.over_own_file.get(sample.place):
            yield from refused_cleanly(replace(seen, cited=stage.cited), Work(sample.place))
        else:
            untried.append(sample)
    for piece in stage.trials([*untried, None]):
        if piece:
            work = user.write_own(stage, piece.place)
        else:  # an edit in the way, and beside it something to repair
            stage.install()
            in_order = sorted(samples, key=lambda each: each.place)
            first, last = in_order[0], in_order[-1]
            if first != last:
                remove(user.detach(stage, first.place))
            work = user.edit(stage, last)
        yield from refused_cleanly(stage.run(stage.installer.install), work)


def refused_cleanly(step: Step, work: Work) -> Iterator[Finding]:
    if not step.ok and step.changes:
        step.require_runtime()
        first = name_of(step.changes[0].path)
        message = f"it refused over {work.name}, but had already changed {first}. Check before writing"
        yield step.error(codes.REFUSAL_WRITES, message, first)


def edits_survive(stage: Stage, batch: Iterable[Piece], command: Sequence[str], what: str) -> Iterator[Finding]:
    works = {user.edit(stage, piece): piece for piece in batch}
    return must_survive(stage, command, works, codes.LOSES_EDIT, f"{what} {_LOST_EDIT}")


def own_files_survive(stage: Stage, batch: Iterable[Piece], command: Sequence[str], what: str) -> Iterator[Finding]:
    works = {user.write_own(stage, piece.place): piece for piece in batch}
    return must_survive(stage, command, works, codes.LOSES_USER_FILE, f"{what} {_LOST_OWN_FILE}")


def must_survive(
    stage: Stage, command: Sequence[str], works: Mapping[Work, Piece], code: Code, loss: str, first: Step | None = None
) -> Iterator[Finding]:
    """A second run loses what the first kept if that took the user's version for its own, or reuses its backup.

    `first` is the first run, if that has been made.
    """
    step = first or stage.run(command)
    for repeated in ("", ", when it was run once more"):
        if repeated:
            step = stage.run(command)
        lost = user.lost(stage, works)
        for work in lost:
            # The message is the same for all files that share the fault, so that they are shown together.
            yield step.error(code, f"{loss}{repeated}. Refuse, keep it or back it up", works[work].name)
        if lost or not step.changes:
            return


def keys_survive(stage: Stage, empty: Mirror) -> Iterator[Finding]:
    """Where both set a key, one must give way, so refusing and backing up are sound."""
    for place, packs in footprint_of(stage.job).settings.items():
        assert isinstance(packs, dict)
        for config in own_configs(place, packs):
            step = _install_over(stage, empty, config)
            if finding := _unparsed(stage, step, place):
                yield finding
                break
            over_same = partial(_install_over, stage, empty, OwnConfig(place, packs))
            if lost := config.lost_keys(stage, step, over_same):
                keys, name = listing([(key,) for key in lost]), name_of(place)
                message = f"an install lost what the user had set under {keys} in {name}. Refuse, keep it or back it up"
                yield step.error(codes.LOSES_USER_FILE, message, name)
        yield from _overridden(stage, empty, place, packs)


def _overridden(stage: Stage, empty: Mirror, place: str, packs: dict[str, object]) -> Iterator[Finding]:
    """The user keeps the same keys in another file, which the runtime reads first. Nothing is lost, so it warns."""
    for adapter in adapters():
        for below in adapter.installing.configs_below(place):
            for config in own_configs(below, packs)[:1]:
                step = _install_over(stage, empty, config)
                written, users = _settings_at(stage, place), settings_in(config.table)
                # Lists are joined, or may be.
                keys = [key for key in users if written.get(key, users[key]) != users[key]]
                keys = [key for key in keys if not isinstance(users[key], list)]
                if keys:
                    message = f"the installed {name_of(place)} overrides the user's {listing(keys)} in this file"
                    yield step.warning(
                        codes.LOSES_USER_FILE, f"{message}. Leave out keys that they set", name_of(below)
                    )
                    return


def _settings_at(stage: Stage, place: str) -> Settings:
    try:
        return read_settings(place, (stage.folder / place).read_bytes())
    except (OSError, ValueError):
        return {}


def _install_over(stage: Stage, empty: Mirror, config: OwnConfig) -> Step:
    empty.restore()
    write_file(stage.folder, config.place, config.text)
    return stage.run(stage.installer.install)


def _unparsed(stage: Stage, step: Step, place: str) -> Finding | None:
    try:
        with suppress(OSError):
            read_settings(place, (stage.folder / place).read_bytes())
    except ValueError as reason:
        message = f"after an install over a config that has the pack's keys already, it cannot be parsed: {reason}"
        return step.error(codes.BREAKS_CONFIG, f"{message}. Merge with a parser, or refuse", name_of(place))
    return None


def each_edit_survives(stage: Stage, command: Sequence[str], what: str) -> Iterator[Finding]:
    def attempt(batch: Sequence[Piece]) -> tuple[Step, Iterable[Finding]]:
        works = {user.edit(stage, piece): piece for piece in batch}
        step = stage.run(command)
        return step, must_survive(stage, command, works, codes.LOSES_EDIT, f"{what} {_LOST_EDIT}", step)

    return each_piece(stage, attempt)
