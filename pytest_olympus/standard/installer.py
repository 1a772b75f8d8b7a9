"""The `installer` suite: the pack's installer puts the pack in place, and never loses a user's work."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pytest
from msgspec.structs import replace

from pytest_olympus.installers import scenarios
from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.scenarios import (
    Scenario,
    configs,
    conflicts,
    fresh,
    hooks,
    killed,
    lived_in,
    read_only,
    targets,
    uninstall,
    upgrade,
)
from pytest_olympus.pack.config.installer import Installer
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.model import Pack
from pytest_olympus.qualification.results.evidence import Evidence
from pytest_olympus.qualification.selection.requirements import require
from pytest_olympus.qualification.subject import subject_of

Play = Callable[[Scenario], None]

pytestmark = pytest.mark.full

# A scenario runs up to some thirty commands, each with a deadline of its own.
_COMMANDS_A_CHECK = 30


def _entries(pack: Pack) -> Iterator[tuple[str, Installer]]:
    """An entry with no `name` goes by its scope, and by its position too where that is not enough."""
    installers = listed(pack.setup.config.installer)
    names = [installer.name or installer.scope for installer in installers]
    for position, (name, installer) in enumerate(zip(names, installers, strict=True), 1):
        yield (name if names.count(name) == 1 else f"{name}-{position}"), installer


def _marks(installer: Installer, ref: str | None = None) -> list[pytest.MarkDecorator]:
    needs = pytest.mark.olympus_requires(*installer.requires, platform=installer.platform, ref=ref)
    return [needs, pytest.mark.timeout(installer.timeout * _COMMANDS_A_CHECK)]


def _each(applies: Callable[[Installer], object] = bool) -> pytest.MarkDecorator:
    def select(pack: Pack) -> dict[str, object]:
        return {name: pytest.param(entry, marks=_marks(entry)) for name, entry in _entries(pack) if applies(entry)}

    return pytest.mark.olympus_each("installer", select)


def _upgrades(pack: Pack) -> dict[str, object]:
    """Each entry once for each of its earlier releases."""
    return {
        f"{name}-{release.label}": pytest.param(
            replace(installer, upgrade_from=[release]), marks=_marks(installer, release.ref)
        )
        for name, installer in _entries(pack)
        for release in installer.earlier_releases
    }


def _finds_its_own_folder(installer: Installer) -> bool:
    """Whether it installs into the home, and is not told where."""
    is_told = any("{home}" in word for word in (*installer.install, *installer.env.values()))
    return installer.scope == "global" and not is_told


each_installer = _each()
each_in_a_project = _each(lambda installer: installer.scope == "project")
each_with_verify = _each(lambda installer: installer.verify)
each_with_uninstall = _each(lambda installer: installer.uninstall)
each_upgrade = pytest.mark.olympus_each("installer", _upgrades)


@pytest.fixture
def play(request: pytest.FixtureRequest, installer: Installer, olympus_work: Path, evidence: Evidence) -> Play:
    subject = subject_of(request.config)
    job = Job(subject.pack, installer, subject.scratch)
    return lambda scenario: evidence.judge(scenarios.play(scenario, job, olympus_work, evidence.attach))


@each_installer
def test_fresh_install_loads_the_pack(play: Play) -> None:
    play(fresh.loads_the_pack)


@pytest.mark.olympus_when.with_args(lambda pack: len(listed(pack.setup.config.installer)) > 1)
@pytest.mark.usefixtures("olympus_work")
def test_entries_together_cover_the_pack(request: pytest.FixtureRequest, pack: Pack, evidence: Evidence) -> None:
    installers = listed(pack.setup.config.installer)
    for installer in installers:
        require(request.config, *installer.requires, platform=installer.platform)
    evidence.judge(fresh.cover_the_pack([Job(pack, each, subject_of(request.config).scratch) for each in installers]))


@each_installer
def test_writes_stay_in_scope(play: Play) -> None:
    play(fresh.stays_in_its_scope)


@each_installer
def test_second_install_changes_nothing(play: Play) -> None:
    play(fresh.is_idempotent)


@_each(lambda installer: installer.dry_run)
def test_dry_run_writes_nothing(play: Play) -> None:
    play(read_only.dry_run_writes_nothing)


@each_with_verify
def test_verify_writes_nothing(play: Play) -> None:
    play(read_only.verify_writes_nothing)


@each_with_verify
def test_verify_passes_after_an_install(play: Play) -> None:
    play(read_only.verify_passes)


@each_with_verify
def test_verify_notices_an_edited_file(play: Play) -> None:
    play(read_only.verify_notices_an_edit)


@each_with_verify
def test_verify_notices_a_missing_file(play: Play) -> None:
    play(read_only.verify_notices_a_missing_file)


@each_with_verify
def test_verify_notices_lost_bookkeeping(play: Play) -> None:
    play(read_only.verify_notices_lost_bookkeeping)


@each_installer
def test_reinstall_keeps_a_users_edit(play: Play) -> None:
    play(conflicts.reinstall_keeps_an_edit)


@_each(lambda installer: installer.update)
def test_update_keeps_a_users_edit(play: Play) -> None:
    play(conflicts.update_keeps_an_edit)


@each_installer
def test_install_keeps_a_users_file_at_a_destination(play: Play) -> None:
    play(conflicts.keeps_an_own_file)


@each_installer
def test_users_agents_config_and_instructions_survive(play: Play) -> None:
    play(lived_in.keeps_other_work)


@each_installer
def test_users_config_still_works(play: Play) -> None:
    play(configs.users_config_works)


@each_installer
def test_users_git_hooks_survive(play: Play) -> None:
    play(hooks.users_hooks_survive)


@each_installer
def test_refusal_changes_nothing(play: Play) -> None:
    play(conflicts.refusal_changes_nothing)


@each_in_a_project
def test_dirty_worktree_survives(play: Play) -> None:
    play(targets.dirty_worktree_survives)


@each_in_a_project
def test_symlink_leads_no_write_outside(play: Play) -> None:
    play(targets.symlink_leads_nowhere)


@each_installer
def test_spaces_and_accents_work(play: Play) -> None:
    play(targets.awkward_paths_work)


@each_in_a_project
def test_linked_worktree_works(play: Play) -> None:
    play(targets.linked_worktree_works)


@_each(_finds_its_own_folder)
def test_moved_config_folder_works(play: Play) -> None:
    play(targets.moved_config_folder_works)


@each_upgrade
def test_upgrade_equals_a_fresh_install(play: Play, installer: Installer) -> None:
    play(partial(upgrade.equals_a_fresh_install, release=installer.earlier_releases[0]))


@each_upgrade
def test_upgrade_keeps_users_work(play: Play, installer: Installer) -> None:
    play(partial(upgrade.keeps_users_work, release=installer.earlier_releases[0]))


@each_with_uninstall
def test_uninstall_removes_the_pack(play: Play) -> None:
    play(uninstall.removes_the_pack)


@each_with_uninstall
def test_uninstall_keeps_users_work(play: Play) -> None:
    play(uninstall.keeps_users_work)


@each_installer
def test_killed_install_loses_nothing(play: Play) -> None:
    play(killed.loses_nothing)
