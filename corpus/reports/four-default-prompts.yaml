report: https://github.com/nyldn/claude-octopus/issues/849
part: plugins
fault: A Codex plugin has four default prompts, and Codex takes three.
seen: Codex 0.177.4 dropped the fourth prompt, and logged a warning.
first_try: missed
caught: {profile: RUNTIME, level: warning, code: codex-plugin-part-lost}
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
broken:
  plugins/kit/.codex-plugin/plugin.json: |
    {
      "name": "kit",
      "version": "1.0.0",
      "description": "Tidies code",
      "skills": "./skills/",
      "interface": {
        "displayName": "Kit",
        "defaultPrompt": [
          "Tidy this file",
          "Tidy this folder",
          "Tidy what I changed",
          "Tidy everything"
        ]
      }
    }
mended:
  plugins/kit/.codex-plugin/plugin.json: |
    {
      "name": "kit",
      "version": "1.0.0",
      "description": "Tidies code",
      "skills": "./skills/",
      "interface": {
        "displayName": "Kit",
        "defaultPrompt": [
          "Tidy this file",
          "Tidy this folder",
          "Tidy what I changed"
        ]
      }
    }
