import os
import shutil

import pytest

from pytest_olympus.evidence import fingerprint
from pytest_olympus.evidence.fingerprint import Contents
from pytest_olympus.evidence.source import survey
from pytest_olympus.sandbox.git import git


@pytest.fixture
def repo(author, tmp_path):
    inner = tmp_path / "inner"
    inner.mkdir()
    (inner / "lib.txt").write_text("a")
    for args in (["init", "-q"], ["add", "."], ["commit", "-qm", "One"]):
        git(inner, *args)
    author.write({"a.txt": "a", "pack/é b.txt": "b", ".gitignore": "ignored/\n", "ignored/x": "x"}).commit()
    author.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, "sub")
    author.commit()
    return author


def contents(repo, memo=None):
    return Contents(survey(repo.path / "pack"), memo)


def same_size_and_time(path):
    before = path.stat()
    path.write_text("z")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def staged_only(repo):
    repo.write({"a.txt": "z"}).git("add", "a.txt")
    repo.write({"a.txt": "a"})


EDITS = {
    "a.txt": [
        lambda repo: same_size_and_time(repo.path / "a.txt"),
        lambda repo: (repo.path / "a.txt").chmod(0o755),
        lambda repo: (repo.path / "a.txt").unlink(),
        staged_only,
    ],
    "new.txt": [lambda repo: repo.write({"new.txt": ""})],
    "sub/lib.txt": [lambda repo: same_size_and_time(repo.path / "sub/lib.txt")],
    "sub/new.txt": [lambda repo: repo.write({"sub/new.txt": "x"})],
    "sub": [lambda repo: git(repo.path / "sub", "commit", "-q", "--allow-empty", "-m", "Two")],
}


@pytest.mark.parametrize(("name", "edit"), [(name, edit) for name, edits in EDITS.items() for edit in edits])
def test_any_change_in_the_repository_changes_the_fingerprint(repo, tmp_path, monkeypatch, name, edit):
    monkeypatch.setattr(fingerprint, "_SETTLED_NS", 0)
    before = contents(repo, tmp_path / "memo")
    seen = before.fingerprint
    assert before.uncommitted == set()
    edit(repo)
    after = contents(repo, tmp_path / "memo")
    assert (after.fingerprint != seen, after.uncommitted) == (True, {name})


def test_times_ignored_files_caches_and_the_checkouts_place_do_not_count(repo, tmp_path):
    seen = contents(repo).fingerprint
    repo.write({"ignored/x": "other", "a.txt": "a", "pack/__pycache__/x.pyc": "x"})
    copy = shutil.copytree(repo.path, tmp_path / "copy", symlinks=True)
    assert Contents(survey(copy / "pack")).fingerprint == seen


def test_a_commit_changes_the_fingerprint_but_not_the_digest_that_reuse_keys_on(repo):
    before = contents(repo.write({"new.txt": "x"}))
    seen = before.fingerprint
    repo.commit()
    assert (contents(repo).digest, contents(repo).fingerprint == seen) == (before.digest, False)


def test_a_crlf_checkout_is_clean(repo):
    repo.write({"lines.txt": "a\nb\n"}).commit()
    repo.git("config", "core.autocrlf", "true")
    assert contents(repo.write({"lines.txt": "a\r\nb\r\n"})).uncommitted == set()


def test_a_source_that_git_ignores_is_surveyed_as_a_plain_folder(repo):
    taken = survey(repo.path / "ignored")
    assert (taken.commit, list(taken.stamps)) == (None, ["x"])
