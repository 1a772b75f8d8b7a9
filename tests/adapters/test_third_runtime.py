"""A runtime that lives wholly in these tests gets all that the built-in ones get, with no change to shared code."""

import os
from pathlib import Path

import pytest

PROGRAM = """#!/bin/sh
test -d "$TOY_HOME" || exit 3
if [ "$1" = --version ]; then cat '{folder}/version'; else echo "$2"; fi
"""
ROLE = 'name = "scout"\ndescription = "Looks"\ndeveloper_instructions = "Look."\n'


@pytest.fixture
def programs(tmp_path):
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "version").write_text("1.0")
    (folder / "toybot").write_text(PROGRAM.format(folder=folder))
    (folder / "toybot").chmod(0o755)
    return folder


@pytest.fixture
def qualify(author, programs):
    env = {"PYTHONPATH": str(Path(__file__).parent), "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    return lambda profile, *args: author.qualify(profile, "-p", "toy_runtime", *args, env=env)


def test_its_files_go_to_its_own_reader_and_to_no_other(author, qualify):
    config = "expect: {agents: {helper: {model: large}}}"
    files = {".toy/helper.bot": "small", ".toy/mute.bot": "", ".toy/login": "secret", ".codex/agents/scout.toml": ROLE}
    author.write(files | {"olympus.yaml": config})
    run = qualify("FAST")
    assert run.statuses == {
        "agents::pack": "PASS",
        "agents::file[.codex/agents/scout.toml]": "PASS",
        "agents::file[.toy/helper.bot]": "PASS",
        "agents::file[.toy/mute.bot]": "FAIL",
        "agents::expect_agent[helper]": "FAIL",
    }
    assert run.codes == {"toy-bot-empty", "expectation-false"}
    assert "has the model small in Toy, but large is expected" in run.output
    assert [row["runtime"] for row in run.report["authority"]] == ["codex", "toy", "toy"]


def test_the_profile_guard_covers_its_program(author, qualify):
    code = """
        @pytest.mark.fast
        def test_sly(): os.system("toybot ask helper")
    """
    author.write_suite(code)
    run = qualify("FAST")
    assert run.statuses["own::sly"] == "FAIL"
    assert "may not run the real toybot" in run.output


def test_its_suite_runs_and_a_new_version_ends_reuse(author, qualify, programs):
    author.write({"helper.bot": "small", "olympus.yaml": "layout: toy-home"})
    seen = []
    for version in ("1.0", "1.0", "1.1"):
        (programs / "version").write_text(version)
        check = qualify("RUNTIME", "--olympus-reuse").check("toy::answers[helper]")
        seen.append((check["status"], check["reused"]))
    assert seen == [("PASS", False), ("PASS", True), ("PASS", False)]
