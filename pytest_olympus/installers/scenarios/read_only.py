"""The commands that only look: dry run and verify."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.installers import batches, codes, user
from pytest_olympus.installers.copies import written_in
from pytest_olympus.installers.footprint import Piece, bookkeeping, footprint_of
from pytest_olympus.installers.mirror import remove
from pytest_olympus.installers.stage import Stage, name_of


def dry_run_writes_nothing(stage: Stage) -> Iterator[Finding]:
    assert stage.installer.dry_run
    return _writes_nothing(stage, stage.installer.dry_run, "a dry run", succeeds_before=True)


def verify_writes_nothing(stage: Stage) -> Iterator[Finding]:
    assert stage.installer.verify
    return _writes_nothing(stage, stage.installer.verify, "verify", succeeds_before=False)


def verify_passes(stage: Stage) -> Iterator[Finding]:
    yield from _blind(stage, "before anything is installed")
    _install_and_verify(stage)


def verify_notices_an_edit(stage: Stage) -> Iterator[Finding]:
    return _notices(stage, "edited", lambda piece: user.edit(stage, piece))


def verify_notices_a_missing_file(stage: Stage) -> Iterator[Finding]:
    return _notices(stage, "removed", lambda piece: remove(user.detach(stage, piece.place)))


def verify_notices_lost_bookkeeping(stage: Stage) -> Iterator[Finding]:
    """The names are taken from this install, since they may hold a time."""
    places = bookkeeping(stage, stage.install())
    _verify(stage)
    for place in places:
        remove(stage.folder / place)
    if places:
        gone = ", ".join(map(name_of, places[:3]))
        yield from _blind(stage, f"although the installer's bookkeeping is gone ({gone})", name_of(places[0]))


def _notices(stage: Stage, how: str, damage: Callable[[Piece], object]) -> Iterator[Finding]:
    """Each file is damaged alone: a verify that fails over several files may have seen only one of them."""
    footprint = footprint_of(stage.job)
    pieces = list(dict.fromkeys([*footprint.samples, *footprint.pieces.values()]))
    pieces = [piece for piece in pieces if not piece.shared] or pieces
    most = len(footprint.samples) + batches.MOST_TRIED_ALONE
    _install_and_verify(stage)
    is_blind = False
    for piece in stage.trials(pieces[:most]):
        if is_blind and piece not in footprint.samples:
            continue
        damage(piece)
        for finding in _blind(stage, f"although {name_of(piece.place)} was {how}", piece.name):
            is_blind = True
            yield finding
    if (left := pieces[most:]) and not is_blind:
        yield codes.NOT_EXERCISED.warning(
            f"verify was not exercised on {len(left)} of the pack's files, such as {left[0].name}"
        )


def _install_and_verify(stage: Stage) -> None:
    stage.install()
    _verify(stage)


def _verify(stage: Stage) -> None:
    assert stage.installer.verify
    stage.succeed(stage.installer.verify, "verify, straight after an install,")


def _blind(stage: Stage, when: str, file: str | None = None) -> Iterator[Finding]:
    assert stage.installer.verify
    step = stage.run(stage.installer.verify)
    if step.ok:
        yield step.error(codes.VERIFY_BLIND, f"verify passes {when}. Have it exit with an error then", file)


def _writes_nothing(stage: Stage, command: Sequence[str], what: str, succeeds_before: bool) -> Iterator[Finding]:
    def watch(when: str, succeeds: bool = False) -> Iterator[Finding]:
        step = stage.succeed(command, f"{what} {when}") if succeeds else stage.run(command)
        if names := [*map(name_of, step.written), *written_in(stage.source)]:
            stage.source.restore()
            message = f"{what} {when} wrote {', '.join(names[:3])}. Write only when installing"
            yield step.error(codes.READ_ONLY_WRITES, message, names[0])

    piece = footprint_of(stage.job).samples[0]
    yield from watch("before an install", succeeds_before)
    stage.install()
    stage.source.restore()
    yield from watch("after an install")
    user.edit(stage, piece)
    yield from watch("with an installed file edited")
    remove(stage.folder / piece.place)
    yield from watch("with an installed file missing")
