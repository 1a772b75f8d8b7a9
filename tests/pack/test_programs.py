import json

import pytest


def found(pack_of, program, enabled=True):
    server = {"type": "local", "command": [program], "enabled": enabled}
    toml = f"[mcp_servers.docs]\ncommand = {json.dumps(program)}\nenabled = {json.dumps(enabled)}\n"
    pack = pack_of({"opencode.json": json.dumps({"mcp": {"docs": server}}), ".codex/config.toml": toml})
    return sorted((each.place, each.warning) for each in pack.findings if each.code == "mcp-command-joined")


@pytest.mark.parametrize("program", ["bunx shadcn@latest mcp", "node tools/docs.js", "docs --root /srv"])
def test_an_mcp_command_that_holds_its_arguments_is_an_error_in_each_runtime(pack_of, program):
    assert found(pack_of, program) == [(".codex/config.toml:2", False), ("opencode.json:1", False)]


def test_it_is_a_warning_while_the_server_is_off(pack_of):
    assert found(pack_of, "npx -y docs", enabled=False) == [(".codex/config.toml:2", True), ("opencode.json:1", True)]


@pytest.mark.parametrize("program", ["docs", "my tools/docs", "/Applications/My App/docs", r"C:\Program Files\d.exe"])
def test_a_path_may_have_spaces(pack_of, program):
    assert found(pack_of, program) == []
