import json
import os
import shutil
import sys
from contextlib import ExitStack
from itertools import count

import pytest

from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject


@pytest.fixture
def role():
    """The text of a sound role file, with more lines or other values."""

    def text(name="scout", *lines, **values):
        keys = {"name": name, "description": "Looks around.", "developer_instructions": f"You are {name}.", **values}
        return "\n".join([*(f"{k} = {json.dumps(v)}" for k, v in keys.items() if v is not None), *lines, ""])

    return text


@pytest.fixture
def pack_of(tmp_path):
    numbers = count()

    def read(files, **config):
        source = tmp_path / f"päck {next(numbers)}"
        for name, content in files.items():
            write_file(source, name, content)
        return read_pack(Setup(source, Config(**config)))

    return read


@pytest.fixture
def trial_of(pack_of, olympus_work, olympus_model_server, scripted_model):
    """A pack on real Codex. `installed` holds files that differ from the source's, as an installer might leave them."""
    numbers = count()

    def start(files, installed=(), **config):
        pack = pack_of(files, **config)
        folder = olympus_work / f"a.b é {next(numbers)}"
        home = Home.create(folder)
        project = GitProject.create(folder / "project", env=home.env)
        pack.place(project.path, home.path)
        for name, content in dict(installed).items():
            if content is None:
                (project.path / name).unlink()
            else:
                project.write(name, content)
        service = stack.enter_context(CodexService(project, home, olympus_model_server, pack.setup.config))
        return CodexContext(pack, CodexRuntime(service, scripted_model, lambda name, data: None, trust_hooks=False))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def sandboxed():
    """Gives back a context or a runtime, and skips the test if Codex's sandbox does not work on this machine."""

    def checked(codex):
        if fault := codex.service.sandbox_fault:
            pytest.skip(f"Codex's sandbox does not work here: {fault}")
        return codex

    return checked


@pytest.fixture
def wrapped_codex(tmp_path, monkeypatch):
    """Put a `codex` on PATH that runs some Python, in which `real` is the real one's whole command."""
    if sys.platform == "win32":
        pytest.skip("the wrapper is a script with a #! line")

    def wrap(code):
        head = (
            f"#!{sys.executable}\nimport json, os, subprocess, sys\nreal = [{shutil.which('codex')!r}, *sys.argv[1:]]\n"
        )
        write_file(tmp_path, "bin/codex", f"{head}{code}\n").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    return wrap


@pytest.fixture
def rewriting_codex(wrapped_codex):
    """A real Codex in whose output one text is replaced by another."""
    return lambda old, new: wrapped_codex(
        "child = subprocess.Popen(real, stdout=subprocess.PIPE, text=True)\n"
        f"for line in child.stdout: print(line.replace({old!r}, {new!r}), end='', flush=True)\n"
        "sys.exit(child.wait())"
    )
