import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from pytest_olympus.sandbox.confinement import macos, system
from pytest_olympus.sandbox.confinement.policy import Confinement, confined_to
from pytest_olympus.sandbox.processes.process import run
from pytest_olympus.sandbox.snapshot import snapshot

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Landlock and seccomp are Linux's")


@pytest.fixture
def own(tmp_path):
    """The command's folder. Beside it lie `user`, with a file and an empty folder, and `temp`."""
    for name in ("own", "user/empty", "temp"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "user/agent.md").write_text("Mine.\n")
    return tmp_path.resolve() / "own"


def shell(script, folder, confinement):
    return run(["sh", "-c", script], cwd=folder, confinement=confinement)


@on_linux
@pytest.mark.parametrize(
    ("script", "path"),
    [
        ("echo x > ../user/agent.md", "agent.md"),
        ("echo x >> ../user/new.md", "new.md"),
        ("cd ../user && rm agent.md", "agent.md"),
        ("rmdir ../user/empty", "empty"),
        ("mkdir -p ../user/empty/a/b", "empty/a"),
        ("mv ../user/agent.md .", "agent.md"),
        ("echo x > draft && mv draft ../user/agent.md", "agent.md"),
        ("ln -s draft ../user/link", "link"),
        ("ln -s ../user/agent.md link && echo x > link", "agent.md"),
        ("chmod 777 ../user/agent.md", "agent.md"),
        ("install -d -m 711 ../user/empty", "empty"),
        (f"{sys.executable} -c 'import os; os.fchmod(0, 0o777)' < ../user/agent.md", "agent.md"),
        (f"{sys.executable} -c 'import os; os.utime(0, (0, 0))' < ../user/agent.md", "agent.md"),
        ("touch -c ../user/agent.md", "agent.md"),
        ("setsid -w sh -c ': > ../user/agent.md'", "agent.md"),
    ],
)
def test_a_write_outside_is_refused_and_named_though_the_command_hides_it(own, script, path):
    user = own.with_name("user")
    before = snapshot(user)
    result = shell(f"({script}) 2>/dev/null; exit 0", own, Confinement((own,)))
    assert (result.exit, result.refused_writes) == (0, (str(user / path),))
    assert snapshot(user) == before


@on_linux
def test_ordinary_work_and_calls_that_change_nothing_are_not_refused(own):
    script = """set -e
    mkdir -p "$PWD/a/é b" ../user/empty; cp ../user/agent.md a; mv a/agent.md "a/é b"; chmod -R u+x a; rm -r a
    ln -s ../user/agent.md link; touch -h link; touch new; cp -p new old; rm link; rm -f ../user/absent
    echo gone > /dev/null; echo said > /dev/stdout; rm "$(mktemp /tmp/hard-coded.XXXXXX)"
    """
    result = shell(script, own, confined_to(own))
    assert (result.exit, result.output, result.refused_writes) == (0, "said\n", ())


@on_linux
def test_a_shared_temp_folder_is_open_but_for_the_users_folders_and_other_checks(own):
    temp = own.with_name("temp")
    for name in ("checkout", "olympus-other-check-abcd1234", "left-by-an-earlier-install"):
        (temp / name).mkdir()
    confinement = Confinement((own,), shared=(temp,), protected=(temp / "checkout",))
    script = "mkdir olympus-install-abcd1234; for folder in *; do echo x > $folder/file; done"
    result = shell(script, temp, confinement)
    assert result.refused_writes == (f"{temp}/checkout/file", f"{temp}/olympus-other-check-abcd1234/file")
    assert {path.parent.name for path in temp.glob("*/file")} == {
        "left-by-an-earlier-install",
        "olympus-install-abcd1234",
    }


@on_linux
def test_all_around_a_home_or_checkout_in_tmp_is_protected(monkeypatch):
    monkeypatch.setenv("HOME", "/tmp/homes/ada")
    protected = confined_to(protect=[Path("/tmp/work/repo/pack")]).protected
    assert {Path("/tmp/homes"), Path("/tmp/work")} <= set(protected)
    assert Path("/tmp") not in protected


@on_linux
def test_landlock_holds_without_a_watcher_and_the_shortfall_is_told(own, monkeypatch):
    assert system.shortfall() is None
    monkeypatch.setattr(system.linux, "watchable_machine", lambda: None)
    user, temp = own.with_name("user"), own.with_name("temp")
    confinement = Confinement((own,), shared=(temp, user), protected=(user / "agent.md",))
    result = shell("echo x > file; echo x > ../temp/file; echo x > ../user/agent.md", own, confinement)
    assert (result.exit != 0, (user / "agent.md").read_text()) == (True, "Mine.\n")
    assert (own / "file").exists() and (temp / "file").exists()
    assert "goes unnoticed" in system.shortfall()


@on_linux
def test_without_landlock_a_command_runs_free_and_that_is_told(own, monkeypatch):
    monkeypatch.setattr(system.linux.landlock, "version", lambda: 0)
    assert shell("echo x > ../user/new.md", own, Confinement((own,))).exit == 0
    assert "not confined" in system.shortfall()


@on_linux
def test_hidden_files_cannot_be_read_even_through_a_link(own):
    user = own.with_name("user")
    (user / "key").write_text("secret\n")
    own.with_name("link").symlink_to(user)
    confinement = confined_to(own, hide=[user], readable=[user / "agent.md"])
    script = "echo ours > file; ln ../user/key hard; cat file ../user/agent.md ../user/key ../link/key hard"
    assert shell(script, own, replace(confinement, shared=())).stdout == "ours\nMine.\n"


@on_linux
def test_confinement_ends_with_its_command(own):
    shell("true", own, Confinement(()))
    assert shell("echo x > file", own, None).exit == 0


def test_the_macos_profile_takes_paths_as_parameters_and_lets_the_narrowest_rule_come_last(own):
    awkward = own / 'a") (allow default'
    *words, profile = macos.prefix(Confinement((awkward,), shared=(own.parent,), protected=(own,)))
    paths = dict(word.split("=", 1) for word in words if "=" in word)
    rules = [(rule.split()[0], paths[rule.split('"')[1]]) for rule in profile.splitlines()[-3:]]
    assert rules == [("(allow", os.fspath(own.parent)), ("(deny", os.fspath(own)), ("(allow", os.fspath(awkward))]
