import io
import os
import tarfile
import zipfile

import pytest

from pytest_olympus.errors import PackFault
from pytest_olympus.release.gate import archive
from pytest_olympus.release.gate.archive import unpack


def tar_of(folder, *entries):
    """An entry is a name and a file's bytes, or a name, a type and a link's target."""
    with tarfile.open(folder / "pack.tar.gz", "w:gz") as tar:
        for name, *rest in entries:
            member = tarfile.TarInfo(name)
            member.mode = 0o4755 if name.endswith(".sh") else 0o644
            if len(rest) == 2:
                member.type, member.linkname = rest
            else:
                member.size = len(rest[0])
            tar.addfile(member, io.BytesIO(rest[0]) if member.isfile() else None)
    return folder / "pack.tar.gz"


def zip_of(folder, *entries):
    with zipfile.ZipFile(folder / "pack.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, *rest in entries:
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o120777 if len(rest) == 2 else 0o104755 if name.endswith(".sh") else 0) << 16
            zipped.writestr(member, rest[-1], zipfile.ZIP_DEFLATED)
    return folder / "pack.zip"


both_formats = pytest.mark.parametrize("pack", [tar_of, zip_of])


@both_formats
def test_files_links_and_the_executable_bit_come_out(tmp_path, pack):
    entries = [("p-1/a é/b.md", b"text"), ("p-1/run.sh", b""), ("p-1/link", tarfile.SYMTYPE, "a é/b.md")]
    unpacked = unpack(pack(tmp_path, *entries), tmp_path / "out")
    assert unpacked.root == tmp_path / "out/p-1"
    assert (unpacked.root / "link").read_text() == "text"
    assert (unpacked.root / "run.sh").stat().st_mode & 0o7777 == 0o755
    assert not os.access(unpacked.root / "a é/b.md", os.X_OK)


def test_differences_name_each_changed_missing_and_added_file(tmp_path):
    wanted = unpack(tar_of(tmp_path, ("p/same", b"1"), ("p/edited", b"1"), ("p/gone", b"1")), tmp_path / "a")
    given = unpack(zip_of(tmp_path, ("q/same", b"1"), ("q/edited", b"2"), ("q/new", b"1")), tmp_path / "b")
    assert given.differences(wanted) == ["changed: edited", "missing: gone", "added: new"]


@both_formats
@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ([("p/../../escaped", b"")], "unsafe path"),
        ([("OUTSIDE/escaped", b"")], "unsafe path"),
        ([("p/..\\..\\escaped", b"")], "unsafe path"),
        ([("p/.GIT/config", b"")], "unsafe path"),
        ([("p/link", tarfile.SYMTYPE, "OUTSIDE"), ("p/link/escaped", b"")], "holds link twice"),
        ([("p/a", tarfile.SYMTYPE, "."), ("p/b", tarfile.SYMTYPE, "a/..")], "link b leads out"),
        ([("p/a", b"1"), ("p/a", b"2")], "holds a twice"),
        ([("p/a", b""), ("q/a", b"")], "one root folder, but its top has p, q"),
        ([("VERSION", b"")], "one root folder"),
        ([("p/" * 70 + "a", b"")], "deeper than the limit of 64"),
        ([], "empty"),
    ],
)
def test_an_unsafe_archive_is_refused_with_nothing_written_outside(tmp_path, pack, entries, said):
    placed = [
        [each.replace("OUTSIDE", str(tmp_path)) if isinstance(each, str) else each for each in e] for e in entries
    ]
    file = pack(tmp_path, *placed)
    with pytest.raises(PackFault, match=said):
        unpack(file, tmp_path / "out")
    assert set(tmp_path.iterdir()) == {file, tmp_path / "out"}


@pytest.mark.parametrize("kind", [tarfile.LNKTYPE, tarfile.FIFOTYPE, tarfile.CHRTYPE])
def test_hard_links_pipes_and_devices_are_refused(tmp_path, kind):
    with pytest.raises(PackFault, match="not a file, a folder or a symbolic link"):
        unpack(tar_of(tmp_path, ("p/a", kind, "p/b")), tmp_path / "out")


@both_formats
@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ENTRIES"])
def test_an_archive_past_a_limit_is_refused_before_the_excess_is_written(tmp_path, monkeypatch, pack, limit):
    monkeypatch.setattr(archive, limit, {"MAX_BYTES": 10_000, "MAX_ENTRIES": 1}[limit])
    with pytest.raises(PackFault, match="passes the limit"):
        unpack(pack(tmp_path, ("p/small", b"1"), ("p/large", bytes(10_000))), tmp_path / "out")
    assert not (tmp_path / "out/p/large").exists()


def test_a_huge_header_is_not_read(tmp_path):
    with pytest.raises(PackFault, match="a header of more than"):
        unpack(tar_of(tmp_path, ("p/" + "a" * 2_000_000, b"")), tmp_path / "out")


@both_formats
@pytest.mark.parametrize("spoil", [lambda data: data[: len(data) // 2], lambda data: b"<html>Not Found</html>"])
def test_a_cut_or_foreign_file_is_refused(tmp_path, pack, spoil):
    file = pack(tmp_path, ("p/a", os.urandom(50_000)))
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(PackFault, match="not a sound"):
        unpack(file, tmp_path / "out")
