import psutil
import pytest

from pytest_olympus.installers.commands import Commands
from pytest_olympus.installers.scenarios import conflicts, fresh, read_only, targets
from pytest_olympus.sandbox.processes.process import OwnedProcess

COPY = 'cp -Rp "$1/.opencode" . && chmod 750 .opencode/agents/lead.md'
VERIFY = 'diff -r "$1/.opencode" .opencode && test -x .opencode/agents/lead.md'


@pytest.fixture
def runs(monkeypatch):
    """Every command of the installer that is run from now on."""
    commands, run = [], Commands.run

    def recorded(self, command):
        commands.append(command)
        return run(self, command)

    monkeypatch.setattr(Commands, "run", recorded)
    return commands


@pytest.mark.parametrize(
    ("leaves", "needs", "installs"),
    [
        ("true", "true", 2),
        ("pwd | cksum > .kit", 'test "$(pwd | cksum)" = "$(cat .kit)"', 4),
        ("echo > ~/.cache/kit", "test -e ~/.cache/kit", 4),
        ('echo > "$1/built"', 'test -e "$1/built"', 4),
    ],
    ids=["same-bytes", "its-path", "a-cache", "its-source"],
)
def test_an_install_is_spared_only_if_its_files_are_all_that_it_leaves(toy, runs, leaves, needs, installs):
    install, verify = (
        ["sh", "-c", script, "sh", "{source}"] for script in (f"{COPY}; {leaves}", f"{VERIFY} && {needs}")
    )
    [job] = toy.jobs({"install": install, "verify": verify})
    for _ in range(3):
        assert toy.play(read_only.verify_passes, job) == []
    assert runs.count(install) == installs


def test_an_installer_that_loses_every_file_is_not_run_once_for_each(toy, runs):
    errors = toy.errors(conflicts.keeps_an_own_file, toy.shell_job(COPY))
    assert {error.file for error in errors} == set(toy.files) - {"install.py"}
    assert len(runs) == 3


def test_a_refusal_among_the_joined_cases_hides_none_of_them(toy):
    job = toy.shell_job(f"[ ! -e .opencode/commands/ship.md ] || exit 1; {COPY}")
    errors = toy.errors(conflicts.keeps_an_own_file, job)
    assert {error.file for error in errors} == set(toy.files) - {"install.py", ".opencode/commands/ship.md"}


def test_each_link_that_is_followed_is_named_though_they_are_tried_together(toy):
    errors = toy.errors(
        targets.symlink_leads_nowhere, toy.shell_job('mkdir -p .opencode; cp -R "$1"/.opencode/* .opencode')
    )
    assert {error.file for error in errors} >= {".opencode", ".opencode/agents/worker.md", ".opencode/commands/ship.md"}


def test_a_refusal_that_another_check_has_seen_is_judged_without_a_new_run(toy, runs):
    job = toy.shell_job('cp -Rn "$1/.opencode" .; ! grep -qs usersmark .opencode/commands/ship.md')
    assert toy.errors(conflicts.keeps_an_own_file, job) == []
    runs.clear()
    [error] = toy.errors(conflicts.refusal_changes_nothing, job)
    assert "refused over .opencode/commands/ship.md" in error.message
    assert "ship.md" in toy.artifacts["installer-commands.txt"]
    assert len(runs) == 2


@pytest.mark.parametrize(("load", "more"), [(0.5, 0), (3, 120), (1000, 540)])
def test_a_command_gets_more_time_on_a_busy_machine(toy, monkeypatch, load, more):
    monkeypatch.setattr(psutil, "getloadavg", lambda: (load * psutil.cpu_count(),) * 3)
    given, finish = [], OwnedProcess.finish
    monkeypatch.setattr(OwnedProcess, "finish", lambda self, timeout: given.append(timeout) or finish(self, timeout))
    assert toy.errors(fresh.loads_the_pack, toy.shell_job(COPY)) == []
    assert more in given
