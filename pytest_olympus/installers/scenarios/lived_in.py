"""Installs for a user who already has a home and a project full of their own things."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, lived_in, user
from pytest_olympus.installers.belongings import Belonging, Need
from pytest_olympus.installers.footprint import footprint_of, trial_install
from pytest_olympus.installers.mirror import Mirror
from pytest_olympus.installers.scenarios.conflicts import keys_survive
from pytest_olympus.installers.scenarios.fresh import written_outside
from pytest_olympus.installers.stage import Stage, name_of
from pytest_olympus.installers.step import Step

LaterCommands = Mapping[str, Sequence[str]]


def keeps_other_work(stage: Stage) -> Iterator[Finding]:
    later = {"a second install": stage.installer.install}
    if stage.installer.update:
        later["an update"] = stage.installer.update
    with stage.saved() as empty:
        found = list(install_among_belongings(stage, empty, later))
        yield from found
        empty.restore()
        stage.install()
        things = lived_in.move_in(stage, lived_in.belongings(stage))
        known = {(finding.file, finding.warning) for finding in found}
        for finding in lived_in.survive_each(stage, lived_in.unharmed(things, found), later):
            if (finding.file, finding.warning) not in known:
                yield finding
        yield from keys_survive(stage, empty)


def install_among_belongings(
    stage: Stage, empty: Mirror, later: LaterCommands, judges_install: bool = True
) -> Iterator[Finding]:
    """All of them at once, and then the `later` commands.

    An installer that stops over one of them shows nothing of what it does to the rest, so they are then tried apart.
    """
    # Before the install, nobody keeps a file in the folder of one of the pack's skills.
    skills = tuple(place.removesuffix("SKILL.md") for place in footprint_of(stage.job).pieces if "/SKILL.md" in place)
    everything = [each for each in lived_in.belongings(stage) if not each.place.startswith(skills)]
    reported: set[str | None] = set()
    for group in (everything, *_apart(stage, everything)):
        empty.restore()
        things = lived_in.move_in(stage, group)
        step = stage.run(stage.installer.install)
        has_installed = _has_installed(stage, step)
        findings = list(lived_in.survive(stage, step, things, "an install"))
        things = lived_in.unharmed(things, findings)
        if not judges_install:
            findings = []
        elif has_installed:
            findings += _newly_outside(stage, step)
        elif not step.ok and group is not everything:
            findings.append(_refusal(step, group))
        if has_installed:
            findings += lived_in.survive_each(stage, things, later)
        yield from (finding for finding in findings if finding.file is None or finding.file not in reported)
        reported.update(finding.file for finding in findings if not finding.warning)
        if has_installed and group is everything:
            return


def _apart(stage: Stage, things: Sequence[Belonging]) -> list[list[Belonging]]:
    """Each file that a pack may write too; then the user's parts, what lies beside the pack, and the rest."""
    made = {change.path for change in trial_install(stage.job)[1].changes}
    shared = user.shared_places(stage, footprint_of(stage.job))
    alone, parts, beside, rest = [], [], [], []
    for each in things:
        if each.place in made or each.place in shared:
            alone.append([each])
        elif each.need is Need.READ:
            parts.append(each)
        elif any(each.place.startswith(f"{folder}/") for folder in made):
            beside.append(each)
        else:
            rest.append(each)
    return [group for group in (*alone, parts, beside, rest) if group]


def _has_installed(stage: Stage, step: Step) -> bool:
    """An installer may also give up with exit code 0, as when it takes the user's folder for an earlier install."""
    pieces = footprint_of(stage.job).pieces.values()
    return step.ok and all((stage.folder / piece.place).exists() for piece in pieces if not piece.shared)


def _newly_outside(stage: Stage, step: Step) -> Iterator[Finding]:
    """Such as a line for a shell profile, which an installer adds only if the user has one."""
    usual = {name_of(change.path) for change in trial_install(stage.job)[1].changes}
    return (finding for finding in written_outside(stage, step) if finding.file not in usual)


def _refusal(step: Step, group: Sequence[Belonging]) -> Finding:
    if len(group) == 1:
        files = name_of(group[0].place)
    else:
        named = [name_of(each.place) for each in group if each.place in step.result.output]
        files = named[0] if named else "files"
    return step.warning(codes.REFUSES_USER_FILE, f"it refuses to run beside the user's own {files}. {step.cause}")
