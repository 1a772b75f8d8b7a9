report: https://github.com/actionbook/rust-skills/issues/16
part: skills
fault: A skill has no description.
seen: Codex 0.177.4 dropped the skill.
first_try: error
caught: {profile: FAST, level: error, code: skill-dropped}
broken:
  .codex/skills/tidy/SKILL.md: |
    ---
    name: tidy
    ---
    Sort the imports, and remove those that are unused.
mended:
  .codex/skills/tidy/SKILL.md: |
    ---
    name: tidy
    description: Use when the user asks to tidy imports.
    ---
    Sort the imports, and remove those that are unused.
