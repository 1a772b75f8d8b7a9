import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.evidence.source import survey
from pytest_olympus.sandbox.git import GitError, git, query, repository_of
from pytest_olympus.sandbox.history import History, clone, missing_ref
from pytest_olympus.sandbox.objects import blob_at, open_repository
from pytest_olympus.sandbox.project import GitProject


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


@pytest.fixture
def with_submodule(git_project, olympus_work):
    """`shared/NAME` is "old" at the tag v1, and "new" at HEAD."""
    shared = GitProject.create(olympus_work / "shared", {"NAME": "old"})
    git_project.git("-c", "protocol.file.allow=always", "submodule", "add", "--name", "a.b", shared.path, "shared")
    git_project.commit()
    git_project.git("tag", "v1")
    inner = GitProject(git_project.path / "shared")
    inner.write("NAME", "new")
    inner.commit()
    git_project.commit()
    return git_project


def test_a_ref_has_its_own_submodules_even_once_they_are_removed(with_submodule, olympus_work):
    folder = clone(with_submodule.path, "v1", olympus_work / "clone")
    assert ((folder / "shared/NAME").read_text(), git(folder, "status", "-s")) == ("old", "")
    with_submodule.git("rm", "shared")
    with_submodule.commit()
    folder = History(with_submodule.path, olympus_work / "cache", olympus_work).checkout("v1")
    assert [path.name for path in (folder / "shared").iterdir()] == ["NAME"]


def test_a_submodule_that_the_clone_lacks_is_never_silently_left_out(with_submodule, olympus_work):
    git(olympus_work, "clone", with_submodule.path, "plain")
    with pytest.raises(NotRun, match=r"lacks the content of shared at v1; .*git submodule update"):
        History(olympus_work / "plain", olympus_work / "cache", olympus_work).checkout("v1")


def test_a_ref_has_the_content_of_its_lfs_files_or_is_not_run(source, git_project, olympus_work, put_in_lfs):
    stored = put_in_lfs(git_project.path, "pack/large.bin", b"content")
    git_project.commit()
    folder = clone(source, "HEAD", olympus_work / "clone")
    assert ((folder / "large.bin").read_bytes(), git(folder, "status", "-s")) == (b"content", "")
    stored.unlink()
    with pytest.raises(NotRun, match=r"lacks the content of pack/large\.bin at HEAD; run `git lfs fetch"):
        History(source, olympus_work / "cache", olympus_work).checkout("HEAD")


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give a repository away")
@pytest.mark.parametrize("given_by", ["home", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"])
def test_the_safe_directory_entry_that_git_advises_is_enough(given_by, with_submodule, xdg_home, monkeypatch):
    top, home = with_submodule.path, xdg_home.path
    for path in (top, *top.rglob("*")):
        os.lchown(path, 65534, 65534)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    with pytest.raises(GitError, match="dubious ownership"):
        clone(top, "v1", home / "refused")
    file = xdg_home.write(".gitconfig" if given_by == "home" else "elsewhere", f"[safe]\ndirectory = {top}\n")
    variables = {
        "GIT_CONFIG_GLOBAL": {given_by: str(file)},
        "GIT_CONFIG_COUNT": {given_by: "1", "GIT_CONFIG_KEY_0": "safe.directory", "GIT_CONFIG_VALUE_0": str(top)},
        "GIT_CONFIG_PARAMETERS": {given_by: f"'safe.directory'='{top}'"},
    }
    for name, value in variables.get(given_by, {}).items():
        monkeypatch.setenv(name, value)
    assert (clone(top, "v1", home / "clone") / "shared/NAME").read_text() == "old"
    assert "shared/NAME" in survey(top).stamps
    assert b"a.b" in blob_at(open_repository(top), "v1", ".gitmodules")


def test_no_other_config_that_variables_give_reaches_git(source, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", "http.extraHeader")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "Authorization: a-secret")
    assert "a-secret" not in query(source, "config", "--list")
