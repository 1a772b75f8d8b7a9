report: https://github.com/code-yeongyu/lazycodex/issues/57
part: hooks
fault: A SessionStart hook adds a field of its own to its answer.
seen: Codex 0.177.4 failed the hook, and its context did not reach the model.
first_try: error
caught: {profile: RUNTIME, level: error, code: codex-hook-answer-unsupported}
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
      "skills": "./skills/"
    }
  plugins/kit/hooks/hooks.json: |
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
broken:
  plugins/kit/hooks/start.py: |
    import json

    output = {"hookEventName": "SessionStart", "additionalContext": "The index is being built."}
    print(json.dumps({"hookSpecificOutput": output, "index": {"action": "started"}}))
mended:
  plugins/kit/hooks/start.py: |
    import json

    output = {"hookEventName": "SessionStart", "additionalContext": "The index is being built."}
    print(json.dumps({"hookSpecificOutput": output}))
