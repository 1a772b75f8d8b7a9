import os
import sys

import pytest

from pytest_olympus.errors import PackFault
from pytest_olympus.sandbox.project import GitProject


def test_a_new_project_is_clean_sound_and_has_its_own_first_commit(git_project, olympus_work):
    other = GitProject.create(olympus_work / "other")
    assert git_project.git("diff-index", "HEAD") == ""
    assert git_project.status() == []
    git_project.git("fsck", "--strict")
    assert git_project.git("rev-parse", "HEAD") != other.git("rev-parse", "HEAD")


def test_a_project_holds_the_given_files_and_shares_nothing_with_the_next(olympus_work):
    files = {"é dir/a b.txt": "one\r\n", "data.bin": b"\0\xff", "x" * 200: ""}
    first = GitProject.create(olympus_work / "first", files)
    first.write("é dir/a b.txt", "two\r\n")
    assert first.status() == [' M "é dir/a b.txt"']
    first.commit("Same size")
    first.git("gc", "--quiet", "--prune=now")
    second = GitProject.create(olympus_work / "second", files)
    assert second.git("diff-index", "HEAD") == ""
    assert second.git("show", "HEAD:é dir/a b.txt") == "one\r\n"
    assert GitProject.create(olympus_work / "empty", {}).status() == []


def test_no_config_hook_or_variable_of_the_user_reaches_it(request, tmp_path, monkeypatch):
    (tmp_path / "git").mkdir()
    (tmp_path / "git/ignore").write_text("*.txt\n")
    (tmp_path / "pre-commit").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "pre-commit").chmod(0o755)
    (tmp_path / ".gitconfig").write_text(f"[core]\nhooksPath={tmp_path.as_posix()}\n[commit]\ngpgSign=true\n")
    for name in ("HOME", "XDG_CONFIG_HOME", "GIT_DIR", "GIT_INDEX_FILE", "GIT_TEMPLATE_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("GIT_AUTHOR_NAME", "The User")
    project = request.getfixturevalue("git_project")
    project.write("a.txt", "a")
    project.commit("By the method")
    project.run(["git", "commit", "--allow-empty", "-m", "By a command"]).check()
    assert "a.txt" in project.git("ls-files")
    assert project.git("log", "--format=%an").split() == ["pytest-olympus"] * 3


def test_a_project_and_its_linked_worktree_can_be_made_dirty(git_project):
    for project in (git_project.worktree(), git_project.worktree(), git_project):
        project.make_dirty()
        assert project.status() == [" M modified.txt", "A  staged.txt", "?? untracked.txt"]
        assert (project.path / "notes.ignored").exists()
    assert len(git_project.git("worktree", "list").splitlines()) == 3


def test_a_write_cannot_leave_the_project(git_project):
    with pytest.raises(ValueError, match="outside"):
        git_project.write("../beside.txt", "")


@pytest.mark.skipif(os.name != "posix", reason="uses sleep")
def test_a_late_command_fails_the_test(git_project):
    with pytest.raises(PackFault, match="`sleep 99` did not finish in time"):
        git_project.run(["sleep", "99"], timeout=0.05)


def test_a_result_can_be_read_as_that_of_subprocess(git_project):
    assert git_project.run([sys.executable, "-c", "raise SystemExit(3)"]).returncode == 3
