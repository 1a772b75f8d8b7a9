report: https://github.com/dabaige53/RealAnalyst/issues/8
part: releases
fault: The commit is tagged v0.3.22, and the plugin's manifest says 0.3.21.
seen: Codex 0.177.4 installed the plugin as version 0.3.21.
first_try: missed
caught: {profile: FAST, level: error, code: release-version-mismatch}
tag: v0.3.22
files:
  skills/tidy/SKILL.md: |
    ---
    name: tidy
    description: Use when the user asks to tidy imports.
    ---
    Sort the imports, and remove those that are unused.
broken:
  .codex-plugin/plugin.json: |
    {
      "name": "kit",
      "version": "0.3.21",
      "description": "Tidies code",
      "skills": "./skills/"
    }
mended:
  .codex-plugin/plugin.json: |
    {
      "name": "kit",
      "version": "0.3.22",
      "description": "Tidies code",
      "skills": "./skills/"
    }
