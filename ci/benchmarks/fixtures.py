"""Each fixture whose cost depends on the pack or the repository, as the one test of a plain pytest run."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ci.benchmarks.growth import AGENTS, Cost, cost, growth, growth_in_agents
from ci.benchmarks.measure import Row
from ci.benchmarks.packs import add_files, generate_pack, generate_roles
from pytest_olympus.sandbox.folders import write_file

_TESTS = """
import shutil, subprocess, tempfile
from pytest_olympus.runtimes import delegate, say

def test_pack(pack):
    assert pack.decide("agent1", "edit", "area1/x").effect == "allow"

def test_mock_opencode(pack, git_project, xdg_home, mock_opencode):
    pack.place(git_project.path, xdg_home.path)
    assert git_project.run(["opencode", "debug", "agents"]).check().stdout

def test_opencode_runtime(opencode_runtime):
    assert opencode_runtime.start(delegate("agent1", say("done")), say("done"), agent="agent0").join().children

def test_codex_runtime(codex_runtime):
    assert codex_runtime.start(delegate("role1", say("done")), say("done")).join().children

def test_history(history):
    assert (history.checkout("HEAD") / "src").is_dir()

def test_git_project(git_project):
    shutil.copytree("src", git_project.path / "src")
    git_project.commit()
    assert git_project.snapshot() == git_project.snapshot()

def test_bare_history():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--no-hardlinks", ".", f"{folder}/cached"], check=True)
        shutil.copytree(f"{folder}/cached/src", f"{folder}/own")

def test_bare_git_project():
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree("src", f"{folder}/src")
        for command in ("init", "add ."):
            subprocess.run(["git", *command.split()], cwd=folder, check=True)
"""


def measure(work: Path) -> Iterator[Row]:
    tests = write_file(work, "test_fixtures.py", _TESTS)

    def using(fixture: str, pack: Path) -> Cost:
        return cost(pack, "pytest", "-pno:cacheprovider", f"{tests}::test_{fixture}")

    agents = [generate_pack(work / f"agents-{size}", size) for size in AGENTS]
    roles = [generate_roles(work / f"roles-{size}", size) for size in AGENTS]
    for fixture in ("pack", "mock_opencode", "opencode_runtime", "codex_runtime"):
        packs = roles if "codex" in fixture else agents
        yield from growth_in_agents(f"`{fixture}`", *(using(fixture, pack) for pack in packs))

    repositories = [add_files(generate_pack(work / f"files-{size}", 2), size) for size in (5000, 50_000)]
    for fixture in ("history", "git_project"):
        yield from growth(f"`{fixture}`, 50,000 files", "5,000 files", *(using(fixture, each) for each in repositories))
        few, many = (using(f"bare_{fixture}", each) for each in repositories)
        yield Row("Git and shutil alone, 50,000 files", many.seconds, "5,000 files", few.seconds)
