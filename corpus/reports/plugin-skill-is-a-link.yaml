report: https://github.com/JuliusBrussee/caveman/issues/92
part: skills
fault: A plugin's SKILL.md is a link to a file elsewhere in the repository.
seen: Codex 0.177.4 installed the plugin without the skill, and said nothing.
first_try: missed
caught: {profile: RUNTIME, level: error, code: codex-plugin-part-lost}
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
  plugins/kit/.codex-plugin/plugin.json: |
    {
      "name": "kit",
      "version": "1.0.0",
      "description": "Tidies code",
      "skills": "./skills/"
    }
  tidy/SKILL.md: |
    ---
    name: tidy
    description: Use when the user asks to tidy imports.
    ---
    Sort the imports, and remove those that are unused.
broken:
  plugins/kit/skills/tidy/SKILL.md:
    link: ../../../../tidy/SKILL.md
mended:
  plugins/kit/skills/tidy/SKILL.md: |
    ---
    name: tidy
    description: Use when the user asks to tidy imports.
    ---
    Sort the imports, and remove those that are unused.
