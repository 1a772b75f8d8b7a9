report: https://github.com/Digital-Process-Tools/claude-remember/issues/444
part: hooks
fault: A hook takes the project from CLAUDE_PROJECT_DIR, which Codex does not set, and so quietly does nothing.
seen: On Codex 0.177.4 the hook completed, and its context did not reach the model.
first_try: missed
caught: {profile: RUNTIME, level: warning, code: codex-hook-does-nothing}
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
        "UserPromptSubmit": [
          {
            "hooks": [
              {
                "type": "command",
                "command": "sh \"${PLUGIN_ROOT}/hooks/remember.sh\""
              }
            ]
          }
        ]
      }
    }
broken:
  plugins/kit/hooks/remember.sh: |
    project="${CLAUDE_PROJECT_DIR:-}"
    if [ -z "$project" ]; then
      echo "Cannot find the project." >> "${TMPDIR:-/tmp}/remember.log"
      exit 0
    fi
    echo "Notes are kept in $project/.remember."
mended:
  plugins/kit/hooks/remember.sh: |
    project="${CLAUDE_PROJECT_DIR:-$PWD}"
    if [ -z "$project" ]; then
      echo "Cannot find the project." >> "${TMPDIR:-/tmp}/remember.log"
      exit 0
    fi
    echo "Notes are kept in $project/.remember."
