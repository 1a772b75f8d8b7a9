"""A failed run is rolled back, and the next run recovers from a killed one."""

import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.full

ALL = ("--harness", "all")
EARLIER = Path(__file__).parents[1] / "corpus/releases/0.1"
# The first file to be written, one that replaces an earlier release's, and the last, after Sorin was removed.
MOMENTS = ["opencode.jsonc", "kovan.md", "orchestrator-install.json"]


@pytest.fixture
def interrupted(pack, git_project, mock_opencode):
    script = Path(__file__).with_name("interrupt.py")
    return lambda how, name, *arguments: git_project.run(
        [sys.executable, script, how, name, pack.source / "install.py", *ALL, *arguments]
    )


@pytest.mark.parametrize("moment", MOMENTS)
def test_failed_upgrade_is_rolled_back(install_py, git_project, interrupted, moment):
    install_py.succeeds(source=EARLIER)
    before = git_project.snapshot()
    result = interrupted("fail", moment)
    assert (result.exit, result.stderr.partition(":")[0]) == (1, "BOOTSTRAP_FAILED")
    assert git_project.snapshot() == before


def test_failure_in_the_second_global_folder_rolls_back_the_first(xdg_home, interrupted):
    before = xdg_home.snapshot()
    assert interrupted("fail", "nox.toml", "--scope", "global").stderr.startswith("BOOTSTRAP_FAILED")
    assert xdg_home.snapshot() == before


@pytest.mark.parametrize("moment", MOMENTS)
def test_next_install_finishes_a_killed_upgrade(install_py, git_project, interrupted, moment):
    before = git_project.snapshot()
    install_py.succeeds(source=EARLIER)
    assert interrupted("die", moment).exit == 9
    assert install_py.refuses(*ALL, "--verify") == install_py.refuses(*ALL, "--dry-run") == "INSTALL_INTERRUPTED"
    assert "RECOVERED" in install_py.succeeds(*ALL)
    install_py.succeeds(*ALL, "--verify")
    install_py.succeeds(*ALL, "--uninstall")
    assert git_project.snapshot() == before


def test_uninstall_undoes_a_killed_install(install_py, git_project, interrupted):
    before = git_project.snapshot()
    assert interrupted("die", "nox.toml").exit == 9
    assert "RECOVERED" in install_py.succeeds(*ALL, "--uninstall")
    assert git_project.snapshot() == before


def test_recovery_keeps_an_edit_made_after_the_kill(install_py, git_project, interrupted):
    assert interrupted("die", "nox.toml").exit == 9
    edited = git_project.write(".opencode/agents/kael.md", "Mine.\n")
    assert install_py(*ALL).stderr.startswith("INSTALL_CONFLICT")
    assert edited.read_text() == "Mine.\n"


def test_run_in_progress_is_not_taken_for_a_killed_one(install_py, interrupted):
    assert interrupted("rival", "kovan.md").check().stderr.startswith("INSTALL_BUSY")
    install_py.succeeds(*ALL, "--verify")


def test_journal_cannot_name_a_users_file(install_py, git_project):
    content = (git_project.path / "README.md").read_bytes().hex()
    git_project.write(".olympus-install.journal", f'[["README.md", null, "{content}"]]\n')
    assert install_py.refuses() == "INSTALL_CONFLICT"
