import json
import os
from pathlib import Path

import pytest

from pytest_olympus.cli import main
from pytest_olympus.errors import InputError
from pytest_olympus.evidence import bundle
from pytest_olympus.evidence.record import Check, Record
from pytest_olympus.evidence.store import KEPT_BUNDLES, Store, claimed


def write_bundle(folder):
    folder.mkdir(exist_ok=True)
    writing = bundle.Bundle(folder, Record())
    artifacts = [writing.add("a::b[../x]", "../../log.txt", data) for data in (b"one", b"two")]
    record = Record(finished=True, checks=[Check("a::b", "a", "FAIL", artifacts=artifacts)])
    writing.finish(record, {bundle.PAGE: "page"})
    return record


def test_an_intact_bundle_verifies_whatever_its_verdict(tmp_path, capsys):
    record = write_bundle(tmp_path / "b")
    assert (main(["verify", str(tmp_path / "b")]), bundle.load(tmp_path / "b")) == (0, record)
    assert "intact" in capsys.readouterr().out
    assert [(tmp_path / "b" / each.path).read_bytes() for each in record.checks[0].artifacts] == [b"one", b"two"]
    assert os.listdir(tmp_path) == ["b"]


@pytest.mark.parametrize("damage", ["changed", "missing"])
def test_verify_notices_damage_to_any_file(tmp_path, damage):
    write_bundle(tmp_path)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == 5
    for path in files:
        data = path.read_bytes()
        if damage == "changed":
            path.write_bytes(data + b"\n")
        else:
            path.unlink()
        assert bundle.verify(tmp_path), path
        path.write_bytes(data)
    assert bundle.verify(tmp_path) == []


def test_verify_notices_checksums_that_were_only_reordered(tmp_path):
    write_bundle(tmp_path)
    lines = (tmp_path / bundle.CHECKSUMS).read_bytes().splitlines(keepends=True)
    (tmp_path / bundle.CHECKSUMS).write_bytes(b"".join(reversed(lines)))
    assert bundle.verify(tmp_path) == ["changed: SHA256SUMS"]


@pytest.mark.parametrize("name", ["extra", "artifacts/.hidden", ".lock"])
def test_verify_names_an_added_file(tmp_path, capsys, name):
    write_bundle(tmp_path)
    (tmp_path / name).write_text("x")
    assert main(["verify", str(tmp_path)]) == 1
    assert f"added: {name}\n" in capsys.readouterr().out


def test_an_unfinished_bundle_is_not_intact_and_not_a_pass(tmp_path):
    write_bundle(tmp_path)
    bundle.Bundle(tmp_path, Record())
    assert "did not finish" in bundle.verify(tmp_path)[0]
    assert (bundle.load(tmp_path).verdict, os.listdir(tmp_path)) == ("FAIL", ["report.json"])


def test_a_later_format_is_named_not_misread(tmp_path):
    (tmp_path / "report.json").write_text(json.dumps({"schema_version": 2, "verdict": "PASS"}))
    with pytest.raises(InputError, match="format version 2"):
        bundle.load(tmp_path)


@pytest.mark.parametrize("name", ["notes.txt", "artifacts/notes.txt", "report.json"])
def test_a_users_file_in_the_evidence_folder_is_never_written_over(tmp_path, name):
    write_bundle(tmp_path)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="nothing but an earlier bundle"), claimed(tmp_path):
        pass


def test_two_runs_cannot_share_a_folder(tmp_path):
    with claimed(tmp_path), pytest.raises(InputError, match="another run"), claimed(tmp_path):
        pass


def test_old_bundles_are_pruned_but_not_a_running_one_or_a_users_folder(tmp_path):
    store = Store(tmp_path)
    running, *finished = [store.new_folder() for _ in range(KEPT_BUNDLES + 4)]
    for folder in finished:
        write_bundle(folder)
    (store.folder / "my-Z-notes").mkdir()
    store.prune()
    assert set(store.bundles()) == {running, *finished[3:]}
    assert (store.folder / "my-Z-notes").exists()


def test_no_secret_and_no_home_path_is_in_any_file_of_a_bundle(author, tmp_path):
    author.write_suite("""
        @pytest.mark.fast
        @pytest.mark.parametrize("key", [os.environ["SOME_TOKEN"]])
        def test_leaks(evidence, key):
            from pytest_olympus.findings import Finding
            leak = f"{key} {os.path.expanduser('~')}/notes ghp_{'a' * 36} https://me:pass-word@example.invalid"
            evidence.attach("log.txt", leak)
            evidence.attach("data.json", {"leak": leak})
            evidence.record([Finding("own", leak)])
            assert not leak
    """)
    home = str(tmp_path / "höme")
    run = author.qualify("FAST", env={"SOME_TOKEN": 'hunter2"hunter2', "HOME": home, "USERPROFILE": home})
    stored = "".join(str(path) + path.read_text() for path in run.bundle.rglob("*") if path.is_file())
    assert "~/notes" in stored
    assert [text for text in ("hunter2", Path(home).name, "ghp_aaa", "pass-word") if text in stored] == []
