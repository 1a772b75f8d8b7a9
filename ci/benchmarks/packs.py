"""Packs and checkouts to time the plugin on, and the commands that a user would type in them."""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from ci.environment import ROOT
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.git import git

_OLYMPUS = (
    "fixtures/olympus",
    "suites",
    "corpus/releases",
    "corpus/traces",
    "evals",
    "olympus.yaml",
    "conftest.py",
    ".gitignore",
)
_INSTALLER = """
import pathlib, sys
source, target = pathlib.Path(__file__).parent, pathlib.Path.cwd()
files = {target / file.relative_to(source): file.read_bytes() for file in source.glob(".opencode/agents/*")}
if any(file.resolve() != file or (file.exists() and file.read_bytes() != data) for file, data in files.items()):
    sys.exit("a file or a link is in the way")
for file, data in files.items():
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
"""


def commit(folder: Path) -> Path:
    for args in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message", "Add the pack"]):
        git(folder, *args)
    return folder


def copy_olympus(folder: Path) -> Path:
    """The Olympus pack with its config, suites and corpus, in a repository of its own."""
    folder.mkdir()
    for name in _OLYMPUS:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return commit(folder)


def generate_pack(folder: Path, agents: int) -> Path:
    """One lead that may call every other agent, each with rules and a 2 KB prompt of its own."""
    for number in range(agents):
        mode, calls = ("subagent", "deny") if number else ("primary", "allow")
        rules = [("subagent", "*", calls), ("edit", "*", "deny"), ("edit", f"area{number}/*", "allow")]
        listed = "".join(f'  - {{action: {a}, resource: "{r}", effect: {e}}}\n' for a, r, e in rules)
        head = f"description: Agent {number}\nmode: {mode}\nmodel: openai/gpt-6-luna#high\npermissions:\n{listed}"
        write_file(folder, f".opencode/agents/agent{number}.md", f"---\n{head}---\n" + f"Do task {number}.\n" * 150)
    return commit(folder)


def generate_roles(folder: Path, roles: int) -> Path:
    """Codex roles, each with a 2 KB prompt of its own."""
    for number in range(roles):
        head = f'name = "role{number}"\ndescription = "Role {number}"\nmodel = "gpt-6-luna"\n'
        prompt = f"Do task {number}.\n" * 150
        write_file(folder, f".codex/agents/role{number}.toml", f"{head}developer_instructions = '''{prompt}'''\n")
    return commit(folder)


def generate_skills(folder: Path, skills: int) -> Path:
    """Codex skills of 2 KB each."""
    write_file(folder, ".codex/config.toml", 'model = "gpt-6-luna"\n')
    for number in range(skills):
        head = f"name: skill{number}\ndescription: Skill {number}\n"
        write_file(folder, f".agents/skills/skill{number}/SKILL.md", f"---\n{head}---\n" + f"Do task {number}.\n" * 150)
    return commit(folder)


def add_files(pack: Path, files: int) -> Path:
    """Source files of 1 KB, and as many again in an ignored node_modules."""
    write_file(pack, ".gitignore", "node_modules/\n")
    for number in range(files):
        for top in ("src", "node_modules"):
            write_file(pack, f"{top}/{number // 100}/{number}.js", f"// file {number}\n" * 60)
    git(commit(pack), "repack", "--quiet", "-a", "-d")  # as in a clone
    return pack


def add_installer(pack: Path) -> dict[str, list[str]]:
    """An installer that copies the agents and overwrites nothing, and its entry for olympus.yaml."""
    write_file(pack, "install.py", _INSTALLER)
    return {"install": ["{python}", "{source}/install.py"]}


def python(folder: Path, *args: str) -> Callable[[], object]:
    """Runs Python in `folder`, and insists on success: a run that fails early would look quick."""

    def run() -> None:
        done = subprocess.run([sys.executable, *args], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(args)} exited with {done.returncode}\n{done.stdout[-3000:]}{done.stderr}")

    return run


def bare_pytest(work: Path, *args: str) -> Callable[[], object]:
    write_file(work, "bare/test_one.py", "def test_one():\n    assert 1 + 1 == 2\n")
    return python(work / "bare", "-m", "pytest", *args)
