report: https://github.com/openai/codex/issues/19582
part: MCP
fault: A plugin's MCP server is started by way of ${CLAUDE_PLUGIN_ROOT}, which Codex does not fill in there.
seen: On Codex 0.177.4 the server failed to start.
first_try: error
caught: {profile: RUNTIME, level: error, code: codex-mcp-failed}
files:
  .agents/plugins/marketplace.json: |
    {
      "name": "kits",
      "plugins": [
        {
          "name": "kit",
          "source": {
            "source": "local",
            "path": "./plugins/kit"
          },
          "policy": {
            "installation": "AVAILABLE",
            "authentication": "ON_INSTALL"
          },
          "category": "Productivity"
        }
      ]
    }
  plugins/kit/skills/tidy/SKILL.md: |
    ---
    name: tidy
    description: Use when the user asks to tidy imports.
    ---
    Sort the imports, and remove those that are unused.
  plugins/kit/.codex-plugin/plugin.json: |
    {
      "name": "kit",
      "version": "1.0.0",
      "description": "Tidies code",
      "skills": "./skills/",
      "mcpServers": "./.mcp.json"
    }
  plugins/kit/server.py:
    shared: server.py
broken:
  plugins/kit/.mcp.json: |
    {
      "mcpServers": {
        "notes": {
          "command": "python3",
          "args": [
            "${CLAUDE_PLUGIN_ROOT}/server.py"
          ]
        }
      }
    }
mended:
  plugins/kit/.mcp.json: |
    {
      "mcpServers": {
        "notes": {
          "command": "python3",
          "args": [
            "server.py"
          ],
          "cwd": "."
        }
      }
    }
