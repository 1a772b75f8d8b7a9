from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.sandbox.git import git, query, repository_of
from pytest_olympus.sandbox.history import History, clone, missing_ref


@pytest.fixture
def source(git_project):
    git_project.write(".gitattributes", "pack/VERSION export-ignore\n")
    for version in ("1", "2"):
        git_project.write("pack/VERSION", version)
        git_project.commit(f"Release {version}")
        git_project.git("tag", "-a", f"v{version}", "-m", "Release")
    return git_project.path / "pack"


@pytest.fixture
def shallow(source, olympus_work):
    git(olympus_work, "clone", "--depth=1", source.parent.as_uri(), "shallow")
    return olympus_work / "shallow/pack"


def stamps(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in folder.rglob("*")}


def test_a_ref_gives_a_private_copy_of_the_subfolder_with_no_write_to_the_source(source, olympus_work):
    before = stamps(source.parent)
    history = History(source, olympus_work / "cache", olympus_work)
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(history.checkout, ["v1", "HEAD~1", "v1"])
    (first / "VERSION").write_text("spoilt")
    assert [(folder / "VERSION").read_text() for folder in (*others, history.checkout("v1"))] == ["1"] * 3
    assert len([path for path in history.cache.iterdir() if path.is_dir()]) == 1
    assert stamps(source.parent) == before


def test_a_clone_is_clean_has_the_tags_and_cannot_push_back(source, olympus_work):
    folder = clone(source, "v1", olympus_work / "clone")
    assert (folder / "VERSION").read_text() == "1"
    assert repository_of(folder) == olympus_work / "clone"
    assert [git(folder, *args) for args in (["status", "-s"], ["tag"], ["remote"])] == ["", "v1\nv2\n", ""]


def test_a_ref_that_a_shallow_clone_lacks_names_a_fetch_that_brings_it(shallow, olympus_work):
    assert missing_ref(shallow, "v2") is None
    with pytest.raises(NotRun, match="the ref v1 is not in this shallow clone") as reason:
        History(shallow, olympus_work / "cache", olympus_work).checkout("v1")
    git(shallow, *str(reason.value).split("`")[1].split()[1:])
    assert missing_ref(shallow, "v1") is None


def test_a_commit_that_no_ref_of_a_shallow_clone_reaches_can_be_cloned(source, shallow, olympus_work):
    commit = git(source, "rev-parse", "v1^{commit}").strip()
    git(shallow, "fetch", "--depth=1", "--no-tags", "origin", commit)
    assert (clone(shallow, commit, olympus_work / "clone") / "VERSION").read_text() == "1"


def test_files_that_a_partial_clone_lacks_are_never_silently_left_out(source, olympus_work):
    git(source, "config", "uploadpack.allowFilter", "true")
    git(olympus_work, "clone", "--filter=blob:none", source.parent.as_uri(), "partial")
    with pytest.raises(NotRun, match="this partial clone lacks files of v1") as reason:
        clone(olympus_work / "partial", "v1", olympus_work / "first")
    git(olympus_work / "partial", *str(reason.value).split("`")[1].split()[1:])
    assert (clone(olympus_work / "partial/pack", "v1", olympus_work / "second") / "VERSION").read_text() == "1"


def test_the_source_may_be_a_linked_worktree(source, git_project, olympus_work):
    assert (clone(git_project.worktree().path / "pack", "v1", olympus_work / "clone") / "VERSION").read_text() == "1"


def test_other_reasons_for_not_running_are_named(source, xdg_home, olympus_work):
    assert "needs a Git repository" in missing_ref(xdg_home.path, "v1")
    assert "is not in this repository" in missing_ref(source, "--all")
    with pytest.raises(NotRun, match="the folder pack does not exist at HEAD~2"):
        clone(source, "HEAD~2", olympus_work / "clone")


def test_a_query_keeps_the_user_s_config_but_not_their_variables_and_writes_nothing(source, xdg_home, monkeypatch):
    xdg_home.write(".config/git/ignore", "*.mine\n")
    monkeypatch.setenv("XDG_CONFIG_HOME", xdg_home.env["XDG_CONFIG_HOME"])
    monkeypatch.setenv("HOME", xdg_home.env["HOME"])
    monkeypatch.setenv("GIT_DIR", "elsewhere")
    (source / "notes.mine").touch()
    (source / "VERSION").write_text("2")
    before = stamps(source.parent)
    assert query(source, "status", "--porcelain") == ""
    query(source, "diff", "--name-only")
    assert stamps(source.parent) == before
    assert "notes.mine" in git(source, "status", "--porcelain")


def test_without_git_a_check_is_not_run(source, monkeypatch):
    monkeypatch.setenv("PATH", str(source))
    with pytest.raises(NotRun, match="git is not on PATH"):
        git(source, "status")
