import json
import os
import sys
import tempfile
from pathlib import Path

import pytest

from pytest_olympus.errors import HarnessError
from pytest_olympus.sandbox import folders
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.mocks import Mocks, try_mock
from pytest_olympus.sandbox.processes.process import run

FOLDERS = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "CODEX_HOME", "TMPDIR", "TEMP", "TMP", "XDG_RUNTIME_DIR"]
FOLDERS += [f"XDG_{kind}_HOME" for kind in ("CONFIG", "DATA", "STATE", "CACHE")]


def test_a_child_sees_only_disposable_folders_and_none_of_the_user_s_secrets(tmp_path, monkeypatch):
    secrets = ["OPENAI_API_KEY", "GH_TOKEN", "HTTPS_PROXY", "SSH_AUTH_SOCK", "OPENCODE_CONFIG", "GIT_DIR", "UNHEARD_OF"]
    for name in (*secrets, *FOLDERS):
        monkeypatch.setenv(name, "the user's own")
    home = Home.create(tmp_path)
    seen = run([sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"], env=home.env).stdout
    assert "the user's own" not in seen
    for folder in (Path(json.loads(seen)[name]) for name in FOLDERS):
        assert folder.is_dir()
        assert folder.is_relative_to(tmp_path)


@pytest.mark.parametrize("config", [".git", "opencode.json", ".opencode", ".codex", ".claude/skills", ".agents/skills"])
def test_a_work_folder_avoids_a_temp_folder_that_has_config_above_it(config, tmp_path, monkeypatch):
    (tmp_path / config).mkdir(parents=True)
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    folder = folders.new_folder("test")
    folder.rmdir()
    assert not folder.is_relative_to(tmp_path)


def test_with_nowhere_clean_to_work_the_config_in_the_way_is_named(tmp_path, monkeypatch):
    (tmp_path / "opencode.json").touch()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(HarnessError, match=r"would inherit .*opencode\.json; set TMPDIR"):
        folders.new_folder("test")


@pytest.fixture
def noexec(tmp_path, monkeypatch):
    """A temp folder of which the system says what it says of a noexec mount."""
    if sys.platform == "win32":
        pytest.skip("Windows has no noexec")
    access = os.access
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda path, mode: access(path, mode) and tmp_path not in Path(path).parents)
    return tmp_path


def test_mocks_run_elsewhere_when_the_temp_folder_is_noexec(noexec):
    with folders.disposable_folder("test") as folder:
        assert not folder.is_relative_to(noexec)
    try_mock()


def test_a_mock_that_cannot_run_is_never_relied_on(noexec):
    with pytest.raises(HarnessError, match="the mock sudo cannot run"):
        Mocks(noexec).add("sudo")


def test_a_work_folder_avoids_a_temp_folder_that_cannot_be_on_path(tmp_path, monkeypatch):
    (temp := tmp_path / f"a{os.pathsep}b").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temp))
    with folders.disposable_folder("test") as folder:
        assert not folder.is_relative_to(temp)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no owners to compare")
def test_kept_folders_of_earlier_runs_are_pruned_but_not_this_runs_or_one_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def fail_checks(count):
        kept = [folders.new_folder("check") for _ in range(count)]
        for folder in kept:
            folders.keep_folder(folder)
        return kept

    in_use, earlier = folders.new_folder("check"), fail_checks(folders.MOST_KEPT + 5)
    assert set(tmp_path.iterdir()) == {in_use, *earlier}
    for time, folder in enumerate(earlier):
        for mark in folder.iterdir():
            os.utime(mark, (time, time))
    latest = fail_checks(2)
    assert set(tmp_path.iterdir()) == {in_use, *latest, *earlier[7:]}


def test_read_only_parts_are_removed(tmp_path):
    file = folders.write_file(tmp_path, "work/locked/file", "")
    file.chmod(0o400)
    file.parent.chmod(0o500)
    folders.remove_folder(tmp_path / "work")
    assert not (tmp_path / "work").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_nothing_is_removed_through_a_link(tmp_path):
    precious = folders.write_file(tmp_path, "checkout/file", "")
    (tmp_path / "work").mkdir()
    (tmp_path / "work/link").symlink_to(precious.parent)
    with pytest.raises(HarnessError, match="could not remove"):
        folders.remove_folder(tmp_path / "work/link")
    folders.remove_folder(tmp_path / "work")
    assert precious.exists()
