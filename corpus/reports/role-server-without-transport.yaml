report: https://github.com/DeusData/codebase-memory-mcp/issues/1391
part: roles
fault: A role narrows an MCP server's tools, and leaves the server's command to the config.
seen: Codex 0.177.4 ignored the role, with `invalid transport`.
first_try: error
caught: {profile: FAST, level: error, code: codex-role-dropped}
files:
  .codex/config.toml: |
    [mcp_servers.notes]
    command = "python3"
    args = [".codex/notes/server.py"]
  .codex/notes/server.py:
    shared: server.py
broken:
  .codex/agents/scout.toml: |
    name = "scout"
    description = "Finds things in the code"
    developer_instructions = "Search, and report what you find."

    [mcp_servers.notes]
    enabled_tools = ["search"]
mended:
  .codex/agents/scout.toml: |
    name = "scout"
    description = "Finds things in the code"
    developer_instructions = "Search, and report what you find."

    [mcp_servers.notes]
    command = "python3"
    args = [".codex/notes/server.py"]
    enabled_tools = ["search"]
