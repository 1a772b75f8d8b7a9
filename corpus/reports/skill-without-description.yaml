report: https://github.com/actionbook/rust-skills/issues/16
part: skills
fault: A skill has no description.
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
