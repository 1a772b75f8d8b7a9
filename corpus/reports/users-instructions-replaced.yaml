report: https://github.com/mksglu/context-mode/issues/552
part: installers
fault: The install copies its AGENTS.md over the user's.
seen: After the install, Codex 0.177.4 no longer sent the model the user's instructions.
first_try: error
caught: {profile: FULL, level: error, code: installer-loses-user-file}
files:
  olympus.yaml: |
    root: home
    layout: codex-home
    installer:
      scope: global
      install: ["{python}", -B, "{source}/install.py"]
  careful.py:
    shared: careful.py
  home/skills/tidy/SKILL.md: |
    ---
    name: tidy
    description: Use when the user asks to tidy imports.
    ---
    Sort the imports, and remove those that are unused.
  home/AGENTS.md: |
    Keep long output out of the conversation.
broken:
  install.py: |
    from careful import CODEX_HOME, install, shipped

    files = shipped("home")
    ours = files.pop("AGENTS.md").decode()
    install(CODEX_HOME, files, {"AGENTS.md": ours})
mended:
  install.py: |
    from careful import CODEX_HOME, install, shipped, text_of

    files = shipped("home")
    ours = files.pop("AGENTS.md").decode()
    text = text_of(CODEX_HOME / "AGENTS.md")
    if ours not in text:
        text += "\n" + ours
    install(CODEX_HOME, files, {"AGENTS.md": text})
