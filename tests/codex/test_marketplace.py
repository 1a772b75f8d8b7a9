import json
import sys

import pytest

from tests.mcp_stub import mcp_server

pytestmark = pytest.mark.olympus_requires("codex>=0.177")

SKILL = "---\ndescription: Sorts imports\n---\nSort them.\n"
SERVER = mcp_server()


def plugin(name, *, skill=SKILL, hook="", server=SERVER, **manifest):
    handler = {"type": "command", "command": f'"{sys.executable}" "$PLUGIN_ROOT/hook.py"'}
    servers = {
        "notes": {"command": sys.executable, "args": ["server.py"], "cwd": "."},
        "remote": {"url": "http://127.0.0.1:9/mcp"},
    }
    files = {
        ".codex-plugin/plugin.json": json.dumps({"name": name, "version": "1.0.0", **manifest}),
        "skills/sort/SKILL.md": skill,
        "hooks/hooks.json": json.dumps({"hooks": {"SessionStart": [{"hooks": [handler]}]}}),
        "hook.py": hook,
        ".mcp.json": json.dumps({"mcpServers": servers}),
        "server.py": server,
    }
    return {f"plugins/{name}/{path}": content for path, content in files.items()}


def faults(run, name):
    findings = run.check(f"codex::marketplace[{name}]")["findings"]
    return {(finding["code"], finding["file"]) for finding in findings if finding["code"] != "codex-not-exercised"}


def test_each_plugin_of_a_marketplace_is_installed_and_its_parts_are_judged(author):
    paths = {"sound": "./plugins/sound", "broken": "./plugins/broken", "skipped": "plugins/sound"}
    offers = [{"name": name, "source": {"source": "local", "path": path}} for name, path in paths.items()]
    author.write(plugin("sound", interface={"defaultPrompt": "Sort this"}))
    too_many = {"defaultPrompt": ["One", "Two", "Three", "Four"]}
    author.write(plugin("broken", skill="Sort.", hook="1 / 0", server="", apps="./apps.json", interface=too_many))
    (author.path / "plugins/broken/skills/linked").symlink_to("../../sound/skills/sort", target_is_directory=True)
    author.write({".agents/plugins/marketplace.json": json.dumps({"name": "shop", "plugins": offers})})
    assert author.command("init").exit == 0
    with (author.path / "olympus.yaml").open("a") as config:
        config.write("external: skip\n")

    run = author.qualify("RUNTIME", "-k", "marketplace")

    assert run.statuses["codex::marketplace[sound]"] == "PASS", run
    assert faults(run, "sound") == set()
    assert faults(run, "skipped") == {("codex-plugin-not-installed", ".agents/plugins/marketplace.json")}
    assert faults(run, "broken") == {
        ("codex-plugin-not-installed", "plugins/broken/.codex-plugin/plugin.json"),
        ("codex-plugin-part-lost", "plugins/broken/.codex-plugin/plugin.json"),
        ("codex-plugin-part-lost", "plugins/broken/skills/linked"),
        ("codex-skill-not-sent", "plugins/broken/skills/sort/SKILL.md"),
        ("codex-hook-failed", "plugins/broken/hooks/hooks.json"),
        ("codex-mcp-failed", "plugins/broken/.mcp.json"),
    }


def test_an_installer_of_roles_may_leave_the_skills_to_the_plugin(author):
    config = {
        "files": {"roles/*.toml": ".codex/agents", "skills/*": ".codex/skills", "more/*": ".codex/skills"},
        "marketplace": ".",
        "installer": {"install": ["sh", "-c", "mkdir -p .codex/agents && cp '{source}'/roles/* .codex/agents"]},
    }
    files = {
        "olympus.yaml": json.dumps(config),
        ".codex-plugin/plugin.json": '{"name": "p"}',
        "roles/r.toml": 'name = "r"\ndescription = "d"\ndeveloper_instructions = "Work."\n',
        "skills/offered/SKILL.md": SKILL,
        "more/forgotten/SKILL.md": SKILL,
    }
    author.write(files)

    check = "installer::fresh_install_loads_the_pack[project]"
    findings = author.qualify("FULL", f"--olympus-suite={check}").check(check)["findings"]
    assert [(each["code"], each["file"]) for each in findings] == [("installer-incomplete", "more/forgotten/SKILL.md")]
    listed = author.qualify("RUNTIME", "--collect-only", "-q").output
    assert "project-forgotten" in listed
    assert "project-offered" not in listed
