report: https://github.com/Kanevry/session-orchestrator/issues/56
part: hooks
fault: A plugin's hooks file has a `_comment` key.
seen: Codex 0.177.4 loaded none of the plugin's hooks.
first_try: error
caught: {profile: RUNTIME, level: error, code: codex-hook-not-loaded}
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
      "hooks": "./hooks/hooks-codex.json"
    }
  plugins/kit/hooks/start.py: |
    import json

    output = {"hookEventName": "SessionStart", "additionalContext": "The index is being built."}
    print(json.dumps({"hookSpecificOutput": output}))
broken:
  plugins/kit/hooks/hooks-codex.json: |
    {
      "_comment": "The hooks for Codex",
      "hooks": {
        "SessionStart": [
          {
            "hooks": [
              {
                "type": "command",
                "command": "python3 \"${PLUGIN_ROOT}/hooks/start.py\""
              }
            ]
          }
        ]
      }
    }
mended:
  plugins/kit/hooks/hooks-codex.json: |
    {
      "hooks": {
        "SessionStart": [
          {
            "hooks": [
              {
                "type": "command",
                "command": "python3 \"${PLUGIN_ROOT}/hooks/start.py\""
              }
            ]
          }
        ]
      }
    }
