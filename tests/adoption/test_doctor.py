import re
import shutil
from pathlib import Path

import pytest

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"


@pytest.fixture
def doctor(author, tmp_path):
    """Runs it on a PATH that has Git, and programs that only tell their version."""

    def run(**versions):
        (folder := tmp_path / "bin").mkdir(exist_ok=True)
        if not (folder / "git").exists():
            (folder / "git").symlink_to(shutil.which("git"))
        for name, version in versions.items():
            Path(folder, name).write_text(f"#!/bin/sh\necho {version}\n")
            Path(folder, name).chmod(0o755)
        return author.command("doctor", env={"PATH": str(folder)})

    return run


def test_a_missing_runtime_is_named_with_its_fix_only_if_the_pack_needs_it(author, doctor):
    author.write({".opencode/agents/a.md": AGENT})
    missing = doctor()
    assert missing.exit == 2
    assert re.search(r"Would be NOT RUN: opencode::roster.*\n.*`npm install -g @opencode/cli`", missing.output)
    assert "codex::" not in missing.output
    ready = doctor(opencode="2.2.5")
    assert (ready.exit, "opencode 2.2.5\n" in ready.output) == (0, True)
    assert re.fullmatch(r"All \d+ checks have what they need.", ready.last_line)
    assert [path.name for path in author.path.iterdir()] == [".opencode"]


def test_every_unmet_prerequisite_is_listed_and_nothing_is_run(author, doctor):
    mark = author.path / "ran"
    code = f"""
        @pytest.mark.full
        @pytest.mark.olympus_requires("opencode>=9", "absent", ref="v1")
        def test_own():
            open({str(mark)!r}, "w")
    """
    config = f"""
        installer: {{install: [touch, "{mark}"], upgrade_from: [v2]}}
        checks: [{{name: gate, run: [touch, "{mark}"], platform: win32}}]
    """
    author.write_suite(code, config).write({"opencode.json": '{"plugin": ["from-npm"]}'}).commit()
    run = doctor(opencode="2.2.5")
    assert run.exit == 2
    for said in (
        "own::own\n  needs opencode>=9, and PATH has 2.2.5",
        "own::own\n  absent is not on PATH",
        "own::own\n  the ref v1 is not in this repository; fetch it with `git fetch --tags origin`",
        "the ref v2 is not in this repository",
        "checks::gate\n  needs the platform win32",
        "plugin from-npm\n  these parts need the network; set `external: skip`",
    ):
        assert said in run.output
    assert not mark.exists()


@pytest.mark.parametrize("file", ["config.toml", "work.config.toml"])
def test_codexs_external_parts_count_until_they_are_skipped(author, doctor, file):
    author.write({file: '[mcp_servers.far]\nurl = "https://example.invalid/mcp"\n'})
    author.write({"olympus.yaml": "layout: codex-home\n"})
    assert "Would be NOT RUN: mcp far\n" in doctor(codex="0.177.4").output
    author.write({"olympus.yaml": "layout: codex-home\nexternal: skip\n"})
    assert doctor(codex="0.177.4").exit == 0


def test_a_suite_that_cannot_be_imported_is_not_called_ready(author, doctor):
    author.write_suite("import absent_library")
    run = doctor(opencode="2.2.5")
    assert (run.exit, "absent_library" in run.output) == (2, True)
    assert "Would be ERROR: own::suites/test_own.py\n" in run.output


@pytest.mark.parametrize("needs", ['platforms="win32"', '["git"]', "ref=1.2"])
def test_a_mistyped_prerequisite_is_not_called_ready(author, doctor, needs):
    author.write_suite(f"@pytest.mark.fast\n@pytest.mark.olympus_requires({needs})\ndef test_a(): pass")
    run = doctor(opencode="2.2.5")
    assert (run.exit, "Would be FAIL: own::a\n  olympus_requires" in run.output) == (2, True)


def test_a_folder_with_no_pack_still_hears_what_is_installed(doctor):
    run = doctor(codex="0.177.4")
    assert run.exit == 4
    assert "codex 0.177.4" in run.output
    assert "No pack in" in run.output


def test_a_machine_without_git_is_not_called_ready(author, tmp_path):
    run = author.write({".opencode/agents/a.md": AGENT}).command("doctor", env={"PATH": str(tmp_path / "empty")})
    assert (run.exit, "git is not on PATH; install Git" in run.output) == (2, True)
