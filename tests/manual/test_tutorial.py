"""The tutorial works when it is followed block by block, and prints what it shows."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

from ci import pages

PAGE = Path(__file__).parents[2] / "docs/tutorial.md"
GIT_CONFIG = "[user]\nname = Ann\nemail = ann@example.com\n"


@pytest.mark.olympus_requires("opencode>=2.2", "sh")
@pytest.mark.timeout(900)
def test_a_reader_gets_from_an_empty_folder_to_a_gated_tag(author, tmp_path):
    (tmp_path / "gitconfig").write_text(GIT_CONFIG)
    path = os.pathsep.join([sysconfig.get_path("scripts"), author.env["PATH"]])
    env = author.env | {"PATH": path, "GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig")}

    for block in pages.blocks(PAGE):
        if block.file:
            pages.apply(block, author.path)
            continue
        assert block.language == "console", f"the page does not say what to do with:\n{block.text}"
        for command, shown in pages.commands(block):
            done = subprocess.run(["sh", "-c", command], cwd=author.path, env=env, capture_output=True, text=True)
            told = f"$ {command}\n{done.stdout}{done.stderr}"
            pattern = ".*".join(re.escape(part) for part in re.split(r"\.\.\.\n?", shown))
            assert re.fullmatch(pattern, done.stdout, re.DOTALL), told
            assert done.returncode == (1 if " FAIL (" in shown else 0), told

    assert author.git("ls-remote", "--tags", "origin").endswith("refs/tags/v1.0.0")
    reports = [report.read_text("utf-8") for report in author.path.glob(".olympus/*/report.json")]
    assert any("team::the_reviewer_sees_the_change" in report for report in reports)
