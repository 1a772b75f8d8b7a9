"""An earlier release, and then today's source at the same path."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, lived_in
from pytest_olympus.installers.copies import turned_back
from pytest_olympus.installers.footprint import Footprint, Piece, footprint_of, survey
from pytest_olympus.installers.parts import meaning, parts_of
from pytest_olympus.installers.scenarios.conflicts import edits_survive, own_files_survive
from pytest_olympus.installers.stage import Stage, name_of
from pytest_olympus.pack.config.installer import EarlierRelease
from pytest_olympus.pack.discovery import gather_installed


def equals_a_fresh_install(stage: Stage, release: EarlierRelease) -> Iterator[Finding]:
    today = footprint_of(stage.job)
    # In the same folders, since an installer may write their paths into its files.
    with stage.saved() as empty:
        stage.install()
        fresh = {place: meaning(path, place) for place in today.pieces if (path := stage.folder / place).is_file()}
        left = {stage.place_of(file) for file in gather_installed(stage.target, stage.commands.env).files.values()}
        empty.restore()
    earlier = _install_earlier(stage, release)
    step = stage.succeed(_upgrade(stage), f"the upgrade from {release.label}")
    upgraded = stage.read()
    files = {stage.place_of(file): file for file in upgraded.files}

    def differs(place: str, how: str) -> Finding:
        name = today.pieces[place].name if place in today.pieces else name_of(place)
        return step.error(
            codes.UPGRADE_DIFFERS, f"after the upgrade from {release.label}, {name_of(place)} {how}", name
        )

    for place in today.pieces:
        if place not in files:
            yield differs(place, "is missing")
        elif meaning(files[place].path, place) != fresh.get(place):
            yield differs(place, "is not as a fresh install leaves it")
    extra = {stage.place_of(part.file) for key, part in parts_of(upgraded).items() if key not in today.parts}
    retired = {place for place, piece in earlier.pieces.items() if not piece.shared and place not in left}
    for place in sorted((extra | retired).difference(today.pieces)):
        if os.path.lexists(stage.folder / place):
            how = "is still there, though retired" if place in earlier.pieces else "loads, though it is not the pack's"
            yield differs(place, how)


def keeps_users_work(stage: Stage, release: EarlierRelease) -> Iterator[Finding]:
    today = footprint_of(stage.job)
    earlier = _install_earlier(stage, release)
    what, command = f"the upgrade from {release.label}", _upgrade(stage)
    with stage.saved() as before:
        # An upgrade that always refuses would lose nothing.
        changed = {change.path for change in stage.succeed(command, what).changes}
        for piece in _samples(earlier, today, changed):
            before.restore()
            # Behind a link to the source, a file has come or gone with the source itself.
            if (stage.folder / piece.place).exists() != (piece.place in earlier.pieces):
                continue
            survive = edits_survive if piece.place in earlier.pieces else own_files_survive
            yield from survive(stage, [piece], command, what)
        before.restore()
        # A refusal over a file that the upgrade writes would hide what happens to the rest.
        written = changed.union(earlier.pieces, today.pieces)
        everything = lived_in.belongings(stage)
        for group in (everything, [each for each in everything if each.place not in written]):
            before.restore()
            things = lived_in.move_in(stage, [each for each in group if each.place not in earlier.pieces])
            step = stage.run(command)
            yield from lived_in.survive(stage, step, things, what)
            if step.ok:
                break


def _samples(earlier: Footprint, today: Footprint, changed: set[str]) -> list[Piece]:
    """For each runtime: one retired file, one new, one changed and one unchanged. Shared files count apart."""
    chosen = {}
    for place, piece in sorted((earlier.pieces | today.pieces).items()):
        history = (place in earlier.pieces, place in today.pieces, place in changed)
        chosen[piece.runtime, piece.shared and piece.kind, history] = piece
    return list(chosen.values())


def _install_earlier(stage: Stage, release: EarlierRelease) -> Footprint:
    advice = "If its command differed, give that as `install` in the entry of `upgrade_from`"
    with turned_back(stage.source, stage.job.pack.setup, release, stage.job.scratch) as source:
        step = stage.run(release.install or stage.installer.install)
        footprint = survey(stage, source)
    if not (step.ok and footprint.parts):
        raise step.fault(codes.FAILED, f"{release.label} could not be installed. {advice}. {step.cause}")
    stage.strayed.clear()  # a release that is out cannot be mended
    return footprint


def _upgrade(stage: Stage) -> Sequence[str]:
    return stage.installer.update or stage.installer.install
