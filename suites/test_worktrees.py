"""The installed script that gives a linked worktree its own copy of an uncommitted installation."""

import sys

import pytest

pytestmark = pytest.mark.full

KAEL = ".opencode/agents/kael.md"


@pytest.fixture
def provision(install_py, git_project):
    install_py.succeeds("--harness", "all")
    return lambda checkout: checkout.run([sys.executable, git_project.path / ".opencode/scripts/worktree_setup.py"])


def test_each_worktree_gets_an_installation_that_verifies(install_py, git_project, provision):
    for worktree in (git_project.worktree(), git_project.worktree()):
        mine = worktree.write(".opencode/commands/mine.md", "Mine.\n")
        assert not (worktree.path / KAEL).exists()
        assert provision(worktree).check().stdout.strip() == "OLYMPUS_WORKTREE: READY"
        assert provision(worktree).check().stdout.strip() == "OLYMPUS_WORKTREE: NO_CHANGES"
        install_py.succeeds("--target", worktree.path, "--harness", "all", "--verify")
        assert mine.read_text() == "Mine.\n"


def refusal(provision, checkout):
    before = checkout.snapshot()
    result = provision(checkout)
    assert result.exit == 1
    assert checkout.snapshot() == before
    return result.stderr.partition(":")[0]


def test_users_file_in_the_worktree_is_a_conflict(git_project, provision):
    worktree = git_project.worktree()
    worktree.write(KAEL, "Mine.\n")
    assert refusal(provision, worktree) == "INSTALL_CONFLICT"


def test_drift_in_the_main_checkout_is_not_copied(git_project, provision):
    git_project.write(KAEL, "Mine.\n")
    assert refusal(provision, git_project.worktree()) == "MANAGED_FILE_DRIFT"


def test_link_out_of_the_worktree_is_refused(git_project, provision, xdg_home):
    worktree = git_project.worktree()
    (worktree.path / ".codex").symlink_to(xdg_home.temp, target_is_directory=True)
    assert refusal(provision, worktree) == "UNSAFE_TARGET_PATH"


def test_another_repository_is_refused(git_project, provision, olympus_work):
    assert refusal(provision, git_project.create(olympus_work / "other")) == "UNSAFE_TARGET"
