"""mise is the real one. asdf, Volta and rustup are stand-ins that lay out their shims as the real ones do."""

import os
import shutil
import subprocess

import pytest

from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import run

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"
SYSTEM = "/usr/bin:/bin"


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def manager(path, name):
    """It knows where `name` is only in the user's own home."""
    return script(path, f'[ "$1 $2" = "which {name}" ] && ls "$HOME/installs/bin/{name}"')


def asdf(home):
    manager(home / "bin/asdf", "tool")
    script(home / ".asdf/shims/tool", "# asdf-plugin: tool 1.0.0\nexit 126")
    return "tool", f"{home}/.asdf/shims:{home}/bin"


def volta(home):
    manager(home / ".volta/bin/volta", "node")
    (home / ".volta/bin/node").symlink_to(script(home / ".volta/bin/volta-shim", "exit 126"))
    return "node", f"{home}/.volta/bin"


def rustup(home):
    (home / ".rustup").mkdir()
    (home / ".cargo/bin/cargo").symlink_to(manager(home / ".cargo/bin/rustup", "cargo"))
    return "cargo", f"{home}/.cargo/bin"


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    (home := tmp_path / "the user").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("RUSTUP_HOME", raising=False)
    return home


@pytest.mark.parametrize("install", [asdf, volta, rustup])
def test_a_child_gets_the_program_behind_a_shim_and_not_the_real_home(install, user_home, tmp_path, monkeypatch):
    name, shims = install(user_home)
    script(user_home / "installs/bin" / name, 'echo "$HOME"')
    monkeypatch.setenv("PATH", f"{shims}:{SYSTEM}")
    home = Home.create(tmp_path / "work")
    assert run(["sh", "-c", name], env=home.env).stdout == f"{home.path}\n"


def test_a_shim_that_its_manager_cannot_place_is_left_to_say_why(user_home, tmp_path, monkeypatch):
    name, shims = asdf(user_home)
    monkeypatch.setenv("PATH", f"{shims}:{SYSTEM}")
    assert run([name], env=Home.create(tmp_path / "work").env).exit == 126


@pytest.mark.skipif(not shutil.which("mise"), reason="needs mise")
def test_a_runtime_a_check_and_an_installer_work_through_the_shims_of_mise(author, tmp_path):
    home = tmp_path / "user"
    installs = home / ".local/share/mise/installs/node/20.0.0/bin"
    script(installs / "helper", 'test -z "$DEPLOY_KEY" && test ! -e "$HOME/.config/mise"')
    script(installs / "copy-agents", 'helper && mkdir -p "$2/.opencode" && cp -R "$1/.opencode/agents" "$2/.opencode"')
    (installs / "opencode").symlink_to(shutil.which("opencode"))
    (home / ".config/mise").mkdir(parents=True)
    (home / ".config/mise/config.toml").write_text('[tools]\nnode = "20.0.0"\n[env]\nDEPLOY_KEY = "hunter2"\n')
    env = {"HOME": str(home), "PATH": f"{home}/.local/share/mise/shims:{SYSTEM}"}
    subprocess.run([shutil.which("mise"), "reshim"], env=env | {"MISE_OFFLINE": "1"}, cwd=home, check=True)
    assert os.path.islink(home / ".local/share/mise/shims/opencode")
    config = """
layout: installed
installer: {install: [copy-agents, "{source}", "{target}"], requires: [copy-agents]}
checks: [{name: own, run: [sh, -c, helper]}]
"""
    author.write({".opencode/agents/a.md": AGENT, "olympus.yaml": config})
    author.env = {name: value for name, value in author.env.items() if not name.startswith(("XDG_", "MISE_"))}
    done = author.qualify(None, "--olympus-suite=checks", "--olympus-suite=opencode::roster", env=env)
    assert done.statuses == {"checks::own": "PASS", "opencode::roster": "PASS"}
