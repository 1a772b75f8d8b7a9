import json
import sys

import pytest

from tests.mcp_stub import mcp_server

pytestmark = pytest.mark.olympus_requires("codex>=0.177")

CONFIG = """
model = "gpt-5.6-sol"
sandbox_mode = "workspace-write"
[agents]
max_concurrent_threads_per_session = 2
"""
KEYED_SERVER = f"""
[mcp_servers.notes]
command = {json.dumps(sys.executable)}
args = ["tools/notes.py"]
env_vars = ["API_TOKEN"]
"""
NEEDS_TOKEN = "import os\nos.environ['API_TOKEN']\n" + mcp_server()
OWN_SUITE = """
import pytest
from pytest_olympus.runtimes import delegate, say

@pytest.mark.runtime
def test_route(codex_runtime):
    assert codex_runtime.start(delegate("scout", say("found")), say("done")).join().route == ["root", "scout"]
"""


def test_a_sound_pack_passes_with_no_test_written_and_with_one(author, role):
    author.write(
        {
            "olympus.yaml": "suites: [suites]\n",
            "suites/test_own.py": OWN_SUITE,
            "AGENTS.md": "Work well.\n",
            ".codex/config.toml": CONFIG,
            ".codex/rules/a.rules": 'prefix_rule(pattern=["curl"], decision="forbidden")\n',
            ".codex/agents/scout.toml": role(model="gpt-5.5", model_reasoning_effort="low"),
            ".codex/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\nPut things away.\n",
        }
    )
    run = author.qualify("RUNTIME")
    if run.statuses["codex::sandbox[project]"] == "NOT RUN":
        pytest.skip("Codex's sandbox does not work here")
    checks = ["config", "methods", "catalogue", "root", "roles", "cap", "instructions", "rules"]
    ids = [f"codex::{name}[project]" for name in checks] + ["codex::role[project-scout]", "codex::skill[project-tidy]"]
    assert {id: run.statuses.get(id) for id in [*ids, "own::route"]} == dict.fromkeys([*ids, "own::route"], "PASS")
    assert {check["evidence_class"] for check in run.report["checks"]} == {"RUNTIME"}
    assert run.exit == 0


def test_an_mcp_server_gets_the_stand_in_for_its_key(author):
    # It has a pack to itself, since Codex 0.177 takes two seconds to end each thread that has started a server.
    author.write({".codex/config.toml": KEYED_SERVER, "tools/notes.py": NEEDS_TOKEN})
    run = author.write({"olympus.yaml": "mcp_env: {API_TOKEN: stand-in}"}).qualify(None, "--olympus-suite=codex::mcp")
    assert run.statuses == {"codex::mcp[project-notes]": "PASS"}, run


def test_a_config_that_stops_codex_fails_once_and_leaves_the_rest_not_run(author, role):
    author.write({".codex/config.toml": "model = 5\n", ".codex/agents/scout.toml": role()})
    run = author.qualify("RUNTIME")
    assert {id: status for id, status in run.statuses.items() if status != "NOT RUN"} == {
        "codex::config[project]": "FAIL"
    }
    assert (run.statuses["codex::role[project-scout]"], run.exit) == ("NOT RUN", 1)


def test_what_codex_does_not_enforce_fails_its_own_check_and_not_the_route(author, role):
    config = '[agents]\nmax_depth = 1\n[[hooks.Stop]]\nhooks = [{type = "command", command = "true"}]\n'
    config += '[mcp_servers.far]\ncommand = "npx"\n'
    author.write({".codex/config.toml": config, ".codex/agents/scout.toml": role(service_tier="fast")})
    accept = "accept: [{code: codex-hook-untrusted, reason: Users are told to trust it.}]\n"
    author.write({".codex/rules/a.rules": "typo()", "olympus.yaml": accept})
    run = author.qualify("RUNTIME")
    assert {id: status for id, status in run.statuses.items() if status != "PASS"} == {
        "codex::depth[project]": "FAIL",
        "codex::rules[project]": "FAIL",
        "codex::role_settings[project-scout]": "FAIL",
        "codex::mcp[project-far]": "NOT RUN",
    }
    assert run.statuses["codex::role[project-scout]"] == run.statuses["codex::hooks[project]"] == "PASS"


def test_a_setting_has_a_check_only_in_the_scope_of_its_file(author, role):
    config = "external: skip\ninstaller: [{install: [install]}, {install: [install], scope: global}]\n"
    config += "files: {lead.toml: ~/.codex/lead.config.toml}\n"
    author.write(
        {
            "olympus.yaml": config,
            "lead.toml": 'model = "gpt-5.5"\n',
            "AGENTS.md": "For contributors.\n",
            ".codex/config.toml": '[agents]\nmax_depth = 1\n[mcp_servers.far]\ncommand = "npx"\n',
            ".codex/agents/scout.toml": role(),
        }
    )
    everywhere = ("config[%s]", "methods[%s]", "roles[%s]", "role[%s-scout]", "added_by_installer[%s]")
    everywhere += ("session[%s]",)
    assert {id.removeprefix("codex::") for id in author.qualify("RUNTIME", "--collect-only").statuses} == {
        *(check % scope for check in everywhere for scope in ("project", "global")),
        *("depth[project]", "profile[global-lead]"),
    }
