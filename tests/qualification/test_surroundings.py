"""A run on a machine, or in a checkout, that is not set up as usual."""

import pytest

WITHOUT_LANDLOCK = """
from pytest_olympus.sandbox.confinement import system
system.can_confine = lambda: False
"""
WITHOUT_A_HOME = """
import os, pwd
def no_entry(uid): raise KeyError(uid)
pwd.getpwuid = no_entry
for name in ("HOME", "USER", "LOGNAME"): os.environ.pop(name, None)
"""


def python_that_first_runs(code, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(tmp_path / "site")}


def test_a_run_says_when_the_packs_commands_were_not_confined(author, tmp_path):
    author.write_suite("", 'prepare: ["{python}", -c, pass]').commit()
    env = python_that_first_runs(WITHOUT_LANDLOCK, tmp_path)
    assert "commands are not confined here" in author.qualify("FULL", env=env).output


def test_a_user_with_no_home_and_no_passwd_entry_can_qualify(author, tmp_path):
    pytest.importorskip("pwd")
    author.write_suite(
        "@pytest.mark.full\ndef test_passes(git_project): pass", 'prepare: ["{python}", -c, pass]'
    ).commit()
    run = author.qualify("FULL", env=python_that_first_runs(WITHOUT_A_HOME, tmp_path))
    assert run.exit == 0, run.output


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_bytecode_that_git_tracks_is_left_as_it_is(author, workers):
    author.write_suite("import beside\n@pytest.mark.fast\ndef test_passes(): pass").write({"suites/beside.py": ""})
    env = {"PYTHONDONTWRITEBYTECODE": ""}
    author.pytest("suites", "-pno:cacheprovider", env=env)
    # A new checkout gives each source file a new time, which outdates its bytecode as these edits do.
    for name in ("suites/test_own.py", "suites/beside.py"):
        author.write({name: (author.path / name).read_text() + "\n# Edited.\n"})
    author.commit()
    assert "__pycache__" in author.git("ls-files")
    run = author.qualify("FAST", workers, env=env)
    assert (run.exit, author.git("status", "--porcelain")) == (0, ""), run.output
