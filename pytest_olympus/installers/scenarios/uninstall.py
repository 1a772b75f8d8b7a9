"""An uninstall removes the pack, and only the pack."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, lived_in, user
from pytest_olympus.installers.footprint import footprint_of
from pytest_olympus.installers.parts import parts_of
from pytest_olympus.installers.scenarios.conflicts import each_edit_survives, must_survive
from pytest_olympus.installers.scenarios.lived_in import install_among_belongings
from pytest_olympus.installers.stage import Stage, name_of


def removes_the_pack(stage: Stage) -> Iterator[Finding]:
    assert stage.installer.uninstall
    pieces = footprint_of(stage.job).pieces
    stage.install()
    step = stage.succeed(stage.installer.uninstall, "an uninstall, straight after an install,")
    left = {stage.place_of(part.file) for part in parts_of(stage.read()).values() if not part.shared}
    # What can be seen to be a plain copy counts too, though no runtime loads it by itself.
    left |= {place for place, piece in pieces.items() if not piece.shared and (stage.folder / place).exists()}
    for place in sorted(left):
        name = pieces[place].name if place in pieces else name_of(place)
        yield step.error(codes.UNINSTALL_INCOMPLETE, "it is still there after an uninstall. Remove it too", name)


def keeps_users_work(stage: Stage) -> Iterator[Finding]:
    uninstall, footprint = stage.installer.uninstall, footprint_of(stage.job)
    assert uninstall
    with stage.saved() as empty:
        stage.install()
        with stage.saved() as installed:
            # An uninstall that always refuses would lose nothing.
            stage.succeed(uninstall, "an uninstall, straight after an install,")
            installed.restore()
            yield from each_edit_survives(stage, uninstall, "an uninstall")
            installed.restore()
        things = lived_in.move_in(stage, lived_in.belongings(stage))
        found = list(lived_in.survive_each(stage, things, {"an uninstall": uninstall}))
        yield from found
        # What an install does to the user's things is for another check to report.
        for finding in install_among_belongings(stage, empty, {"an uninstall": uninstall}, judges_install=False):
            if finding.file not in {each.file for each in found}:
                yield finding
        for piece in footprint.samples:
            if (seen := stage.over_own_file.get(piece.place)) and not seen.ok:
                continue
            empty.restore()
            work = user.write_own(stage, piece.place)
            if stage.run(stage.installer.install).ok and not user.lost(stage, [work]):
                loss = "an uninstall lost the file that the user had in this one's place before the install"
                yield from must_survive(stage, uninstall, {work: piece}, codes.LOSES_USER_FILE, loss)
