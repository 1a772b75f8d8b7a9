"""The recipes hold when all of them are put in one pack."""

import os
import sysconfig
from pathlib import Path

import pytest
import yaml

from ci import pages
from tests.mcp_stub import mcp_server

PAGE = Path(__file__).parents[2] / "docs/recipes.md"

# The two programs that the page leaves to its reader.
SERVER = "import os\nos.environ['TICKETS_TOKEN']\n" + mcp_server("find", "close")
INSTALLER = """
import shutil, sys
from pathlib import Path
source, target = Path(__file__).parent, Path(sys.argv[1]).resolve()
patterns = [".opencode/**/*.*", ".codex/*", ".agents/**/*.md", "opencode.json"]
copies = {file: target / file.relative_to(source) for pattern in patterns for file in source.glob(pattern)}
for file, copy in copies.items():
    if copy.resolve() != copy or (copy.exists() and copy.read_bytes() != file.read_bytes()):
        sys.exit(f"{copy} is in the way")
for file, copy in copies.items():
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
"""
CHECKS = [
    "agents",
    "opencode::read_only",
    "codex::action",
    "opencode::action",
    "opencode::skill",
    "opencode::agent_runs",
    "installer::fresh_install_loads_the_pack",
    "installer::install_keeps_a_users_file_at_a_destination",
]


def merged(first, second):
    if isinstance(first, list):
        return first + second
    both = first | second
    for key in first.keys() & second.keys():
        both[key] = merged(first[key], second[key])
    return both


@pytest.fixture
def cook(author):
    config = {"profiles": {"free": "fast or full or runtime"}}
    for block in pages.blocks(PAGE):
        if block.file:
            pages.apply(block, author.path)
        else:
            config = merged(config, yaml.safe_load(block.text))
    author.env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), author.env["PATH"]])
    author.env.pop(config["live"]["key_env"], None)
    return author.write(
        {"olympus.yaml": yaml.safe_dump(config), ".opencode/tickets.py": SERVER, "install.py": INSTALLER}
    )


@pytest.mark.olympus_requires("opencode>=2.2", "codex>=0.177", platform="linux")
@pytest.mark.timeout(600)
def test_the_recipes_pass_on_the_real_runtimes(cook):
    run = cook.qualify("free", "-n0", *(f"--olympus-suite={check}" for check in CHECKS))
    assert run.exit == 0, run
    assert run.codes == set(), run
    assert "was not judged" not in run.output
    assert len([check for check in run.statuses if "::action[" in check]) == 5, run.statuses


def test_the_live_case_gets_an_estimate_for_free(cook):
    run = cook.qualify("LIVE", "--collect-only")
    assert "changelog: 4 of 5 trials must pass on OpenCode" in run.stdout, run
    assert "LIVE spent 0 of 500,000 tokens" in run.stdout
