import os
import shutil

import pytest

from pytest_olympus.sandbox import snapshot as snapshots
from pytest_olympus.sandbox.snapshot import describe, snapshot
from pytest_olympus.sandbox.stamps import Stamp

posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links or FIFOs")


def ctime(path):
    return path.stat().st_ctime_ns


def same_size_edit(project):
    path = project.path / "README.md"
    status = path.stat()
    path.write_bytes(path.read_bytes().upper())
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        (same_size_edit, "changed: README.md (content)\n  -# A disposable project\n  +# A DISPOSABLE PROJECT"),
        (lambda p: p.write("README.md", "# A disposable project\r\n"), "+# A disposable project\\r"),
        (lambda p: (p.path / "README.md").unlink(), "removed: README.md"),
        (lambda p: (p.path / "empty").mkdir(), "added: empty/"),
        (lambda p: p.write("x.ignored", ""), "added: x.ignored"),
        (lambda p: p.git("rm", "--cached", "README.md"), "removed: .git/index:README.md"),
        (lambda p: p.git("update-index", "--assume-unchanged", "README.md"), "changed: .git/index:README.md"),
        (lambda p: p.git("tag", "v1"), "added: .git/refs/tags/v1"),
        (lambda p: p.git("checkout", "--detach"), "changed: .git/HEAD (ref: refs/heads/main -> "),
        (lambda p: p.git("config", "core.hooksPath", "hooks"), "hooksPath = hooks"),
        (lambda p: p.write(".git/hooks/pre-commit", ""), "added: .git/hooks/pre-commit"),
        (lambda p: p.write(".git/index", "broken"), "added: .git\n"),
        pytest.param(lambda p: (p.path / "README.md").chmod(0o700), "-> 700)", marks=posix),
        pytest.param(lambda p: (p.path / "loop").symlink_to("."), "added: loop -> .", marks=posix),
        pytest.param(lambda p: os.mkfifo(p.path / "pipe"), "added: pipe", marks=posix),
        pytest.param(lambda p: p.write("\x1b[2J", ""), "added: '\\x1b[2J'", marks=posix),
    ],
)
def test_every_kind_of_change_is_seen_and_named(git_project, change, shown):
    before = git_project.snapshot()
    change(git_project)
    after = git_project.snapshot()
    assert after != before
    assert shown in describe(before.changes(after))


@posix
@pytest.mark.parametrize("is_newest", [True, False])
def test_an_earlier_snapshot_hides_no_edit(git_project, is_newest):
    git_project.write("README.md", "Lower case.")
    while not is_newest and ctime(git_project.write("later", "")) <= ctime(git_project.path / "README.md"):
        pass
    before = snapshot(git_project.path, [".git"])
    same_size_edit(git_project)
    assert [change.path for change in before.changes(snapshot(git_project.path, [".git"], before))] == ["README.md"]


@posix
def test_a_file_is_read_again_unless_the_clock_has_moved_on_since_its_last_write(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshots, "stamp_of", lambda path: Stamp("file", 0o644, ctime=int(path[-1])))
    for name in "12":
        (tmp_path / name).write_text("old")
    before = snapshot(tmp_path)
    for name in "12":
        (tmp_path / name).write_text("new")
    assert [change.path for change in before.changes(snapshot(tmp_path, earlier=before))] == ["2"]


def test_git_s_own_housekeeping_is_no_change(git_project):
    before = git_project.snapshot()
    os.utime(git_project.path / "README.md", (1, 1))
    git_project.git("status")
    git_project.git("pack-refs", "--all")
    assert git_project.snapshot() == before


def test_a_linked_worktree_has_its_own_index(git_project):
    linked = git_project.worktree()
    before = linked.snapshot()
    linked.git("rm", "--cached", "README.md")
    assert [change.path for change in before.changes(linked.snapshot())] == [".git/index:README.md"]


def test_a_plain_folder_can_leave_parts_out_and_may_vanish(xdg_home):
    xdg_home.write("large", bytes(200_000))
    before = snapshot(xdg_home.path, exclude=[".cache"])
    xdg_home.write(".cache/tool/state", "")
    xdg_home.write("large", bytes(199_999) + b"x")
    assert describe(before.changes(snapshot(xdg_home.path, exclude=[".cache"]))) == "changed: large (content)"
    shutil.rmtree(xdg_home.path)
    assert "removed: large" in describe(before.changes(xdg_home.snapshot()))


def test_a_long_difference_is_cut_short(xdg_home):
    before = xdg_home.snapshot()
    for n in range(50):
        xdg_home.write(f"{n}.txt", "")
    assert describe(before.changes(xdg_home.snapshot())).endswith("\nand 10 more")
