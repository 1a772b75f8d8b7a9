report: https://github.com/UMEP-dev/SUEWS/issues/1476
part: packaging
fault: A plugin's skills are built into a folder that Git ignores, so only the author has them.
seen: From a clone, Codex 0.177.4 installed the plugin with no skill.
first_try: error
caught: {profile: RUNTIME, level: error, code: codex-plugin-not-installed}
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
broken:
  .gitignore: |
    *.log
    plugins/kit/skills/
mended:
  .gitignore: |
    *.log
