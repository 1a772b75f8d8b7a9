import os
import shutil
import subprocess
import sys

import psutil
import pytest

from pytest_olympus.sandbox.git import git
from pytest_olympus.sandbox.objects import blob_at, open_repository
from pytest_olympus.sandbox.project import GitProject

needs_sh = pytest.mark.skipif(os.name == "nt", reason="the wrapper is a shell script")


def wrap_git(folder, line):
    """A PATH on which `git` runs a line of shell first."""
    (folder / "git").write_text(f'#!/bin/sh\n{line}\nexec "{shutil.which("git")}" "$@"\n')
    (folder / "git").chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def test_a_project_gives_its_tags_trees_and_blobs_and_leaves_no_process(git_project):
    git_project.write("a b/é.txt", "text\n")
    commit = git_project.commit("Add a file")
    git_project.git("tag", "-a", "v1", "-m", "Release")
    before = psutil.Process().children()
    repo = git_project.repo
    assert (repo.tags.v1.commit.hexsha, repo.active_branch.name) == (commit, "main")
    assert (repo.tags.v1.commit.tree / "a b/é.txt").data_stream.read() == b"text\n"
    assert next(repo.iter_commits()).summary == "Add a file"
    assert repo.head.commit.stats.total["insertions"] == 1
    assert not repo.is_dirty(untracked_files=True)
    git_project.make_dirty()
    assert repo.untracked_files == ["untracked.txt"]
    assert [change.a_path for change in repo.index.diff(None)] == ["modified.txt"]
    assert [child for child in psutil.Process().children() if child not in before] == []


@needs_sh
def test_no_variable_of_the_user_s_reaches_git_from_the_import_on(git_project, tmp_path):
    theirs = dict.fromkeys(("A_TOKEN", "GIT_DIR", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"), "the-users-own")
    env = os.environ | theirs | {"PATH": wrap_git(tmp_path, f'{{ echo "$@"; env; }} >> "{tmp_path}/seen"')}
    code = f"""if True:
        import os, pathlib, sys
        from pytest_olympus.sandbox.project import GitProject
        before = dict(os.environ)
        assert "git" not in sys.modules
        repo = GitProject(pathlib.Path({str(git_project.path)!r})).repo
        print(repo.head.commit.tree["README.md"].size, repo.git.status("-s"), os.environ == before)
    """
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.stdout.split() == ["23", "True"], done.stderr
    seen = (tmp_path / "seen").read_text()
    assert "version\n" in seen and "cat-file" in seen
    assert "the-users-own" not in seen


def test_a_blob_is_read_whole_from_a_sha256_repository(tmp_path):
    git(tmp_path, "init", "--object-format=sha256")
    GitProject(tmp_path).write("a", b"\xff\r\n")
    commit = GitProject(tmp_path).commit()
    assert [blob_at(open_repository(tmp_path), commit, name) for name in "ab"] == [b"\xff\r\n", None]


@needs_sh
def test_a_project_works_where_git_prefers_reftable(tmp_path, monkeypatch):
    """Git before 2.45 knows no reftable, and passes over the variable."""
    monkeypatch.setenv(
        "PATH", wrap_git(tmp_path, 'export GIT_DEFAULT_REF_FORMAT="${GIT_DEFAULT_REF_FORMAT:-reftable}"')
    )
    project = GitProject.create(tmp_path / "project", {"only-in-this-test": ""})
    assert project.status() == []
    assert project.commit() == project.repo.heads.main.commit.hexsha


@needs_sh
def test_a_commit_through_the_index_runs_no_hook_and_takes_no_author_from_the_user(git_project, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_NAME", "The User")
    git_project.write(".git/hooks/pre-commit", "#!/bin/sh\nenv > seen\n").chmod(0o755)
    commit = git_project.repo.index.commit("Nothing")
    assert not (git_project.path / "seen").exists()
    assert commit.author.name != "The User"
    assert git_project.git("log", "-1", "--format=%s").strip() == "Nothing"
