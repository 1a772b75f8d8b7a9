report: https://github.com/open-mercato/open-mercato/issues/4484
part: instructions
fault: AGENTS.md has 44 KB, and Codex reads 32 KiB.
seen: Codex 0.177.4 sent the model 32,768 of its 44,080 bytes.
first_try: missed
caught: {profile: FAST, level: warning, code: codex-instructions-cut}
files:
  .codex/skills/tidy/SKILL.md: |
    ---
    name: tidy
    description: Use when the user asks to tidy imports.
    ---
    Sort the imports, and remove those that are unused.
broken:
  AGENTS.md:
    text: |
      - Keep each function short, and name it for what it does.
    times: 760
mended:
  AGENTS.md:
    text: |
      - Keep each function short, and name it for what it does.
    times: 400
