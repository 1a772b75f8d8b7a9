import json
import os
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"
FILE = ".github/workflows/olympus.yml"


def workflow(author):
    return yaml.safe_load((author.path / FILE).read_text(encoding="utf-8"))


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    def record(origin):
        folder = tmp_path / "site" / "pytest_olympus-1.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_text("Name: pytest-olympus\nVersion: 1\n")
        (folder / "direct_url.json").write_text(json.dumps(origin))
        monkeypatch.syspath_prepend(folder.parent)

    return record


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        ({"url": "https://me:secret@example.org/o.git", **GIT}, "git+https://example.org/o.git@abc"),
        (
            {"url": "ssh://git@example.org/o", "subdirectory": "p", **GIT},
            "git+ssh://git@example.org/o@abc#subdirectory=p",
        ),
        ({"url": "https://secret@example.org/o.whl?token=secret", "archive_info": {}}, "https://example.org/o.whl"),
        ({"url": "file:///here/o.whl", "archive_info": {}}, ""),
    ],
)
def test_the_workflow_installs_the_plugin_from_where_it_came(author, init, installed_from, origin, requirement):
    installed_from(origin)
    author.write({".opencode/agents/a.md": AGENT})
    output = init("--ci")[1]
    assert workflow(author)["env"]["OLYMPUS_REQUIREMENT"] == requirement
    assert ("The workflow fails until" in output) == (not requirement)
    assert "secret" not in output + (author.path / FILE).read_text()


def test_the_workflow_goes_to_the_repositorys_top_and_installs_only_the_packs_runtime(author, init):
    author.write({"my pack/.opencode/agents/a.md": AGENT}).commit()
    output = init("--source=my pack", "--ci", "--requirement=git+https://example.org/o@v1")[1]
    assert "Next: pytest --olympus-profile=FAST '--olympus-source=my pack'" in output
    steps = workflow(author)["jobs"]["qualify"]["steps"]
    assert [step["working-directory"] for step in steps if "working-directory" in step] == ["my pack"]
    commands = "".join(step.get("run", "") for step in steps)
    assert "opencode" in commands
    assert "codex" not in commands


def test_text_that_a_workflow_would_evaluate_is_refused(author, init):
    author.write({".opencode/agents/a.md": AGENT})
    code, output = init("--ci", "--requirement=${{ github.token }}")
    assert (code, "would not stay text" in output) == (4, True)
    assert not (author.path / "olympus.yaml").exists()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_passes_actionlint(author, init):
    author.write({".agents/skills/s/SKILL.md": "---\nname: s\ndescription: Helps\n---\n"}).commit()
    init("--ci")
    linted = subprocess.run(["actionlint", FILE], cwd=author.path, capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")


def test_the_hook_stops_a_commit_that_breaks_the_pack_and_lets_a_sound_one_through(author):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_bytes())
    author.write({".opencode/agents/a.md": AGENT}).commit()
    scripts = shlex.quote(sysconfig.get_path("scripts"))
    author.write({".git/hooks/pre-commit": f"#!/bin/sh\nexec {scripts}/{hook['entry']}\n"})
    (author.path / ".git/hooks/pre-commit").chmod(0o755)

    def commit(agent):
        # With --all, Git holds the index's lock and gives the hook another index in GIT_INDEX_FILE.
        author.write({".opencode/agents/a.md": agent})
        argv = ["git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "--all", "-m", "Edit"]
        env = author.env | {"GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.run(argv, cwd=author.path, env=env, capture_output=True, text=True)

    broken = commit(f"\n{AGENT}")
    assert (broken.returncode, "frontmatter-unread" in broken.stderr) == (1, True)
    assert commit(f"{AGENT}More.\n").returncode == 0
    assert author.git("status", "--porcelain") == ""
