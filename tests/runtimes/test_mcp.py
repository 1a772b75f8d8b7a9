import os
import sys

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.runtimes.mcp_startup import require_machine, why_not_started


@pytest.fixture
def remedy(tmp_path):
    """What the user is told to do, or None if the failure stays the pack's."""
    project = tmp_path / "project"
    project.mkdir()
    (project / "server.py").write_text("raise SystemExit(1)\n")
    (project / "odd").write_text("#!/usr/bin/env -S no-such-interpreter run\n")
    env = {"HOME": str(tmp_path / "home"), "PATH": os.environ["PATH"], "GIVEN": "x"}

    def ask(command, variables=()):
        try:
            require_machine("notes", command, variables, env, project)
        except NotRun as reason:
            return str(reason)

    return ask


def test_what_the_machine_lacks_is_named_with_its_remedy(remedy, tmp_path):
    assert "needs no-such-program, which is not on PATH" in remedy(["no-such-program", "server.py"])
    assert "needs no-such-interpreter" in remedy(["./odd"])
    assert "not part of the pack" in remedy([str(tmp_path / "opt/server")])
    assert "not part of the pack" in remedy([sys.executable, "node_modules/notes/index.js"])
    assert "`mcp_env: {TOKEN: stand-in}`" in remedy([sys.executable, "server.py"], ["TOKEN", "GIVEN"])
    assert "needs TOKEN" in remedy([], ["TOKEN"])


@pytest.mark.parametrize("program", ["node server.js", "./server.py --stdio", f"{sys.executable} server.py"])
def test_a_command_that_holds_its_arguments_gets_the_advice_to_split_it(remedy, tmp_path, program):
    assert remedy([program], ["TOKEN"]) is None
    assert "each argument as an item of its own" in why_not_started(program, tmp_path / "project", "No such file")


def test_a_path_with_a_space_is_no_command_line(remedy, tmp_path):
    program = str(tmp_path / "my tools/server")
    assert "not part of the pack" in remedy([program])
    assert why_not_started(program, tmp_path / "project", "No such file") == "No such file"


def test_a_script_of_the_packs_own_that_is_missing_or_crashes_stays_its_fault(remedy, tmp_path):
    assert remedy([sys.executable, "server.py"], ["GIVEN"]) is None
    assert remedy([sys.executable, "gone.py"], ["TOKEN"]) is None
    assert remedy(["no-such-program", str(tmp_path / "home/tools/gone.js")]) is None
    assert remedy(["./gone"]) is None
