report: https://github.com/vshulcz/deja-vu/issues/850
part: installers
fault: The installer puts its hooks in ~/.codex even where CODEX_HOME is another folder.
seen: With CODEX_HOME moved, Codex 0.177.4 listed no hook after the install.
first_try: missed
caught: {profile: FULL, level: warning, code: installer-unusual-target}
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
  home/hooks.json: |
    {
      "hooks": {
        "SessionStart": [
          {
            "hooks": [
              {
                "type": "command",
                "command": "echo Earlier sessions can be searched."
              }
            ]
          }
        ]
      }
    }
broken:
  install.py: |
    import json
    from pathlib import Path

    from careful import CODEX_HOME, install, shipped, text_of

    files = shipped("home")
    (ours,) = json.loads(files.pop("hooks.json"))["hooks"]["SessionStart"]
    folder = Path.home() / ".codex"
    settings = json.loads(text_of(folder / "hooks.json") or "{}")
    groups = settings.setdefault("hooks", {}).setdefault("SessionStart", [])
    if ours not in groups:
        groups.append(ours)
    install(CODEX_HOME, files)
    install(folder, {}, {"hooks.json": json.dumps(settings, indent=2) + "\n"})
mended:
  install.py: |
    import json

    from careful import CODEX_HOME, install, shipped, text_of

    files = shipped("home")
    (ours,) = json.loads(files.pop("hooks.json"))["hooks"]["SessionStart"]
    folder = CODEX_HOME
    settings = json.loads(text_of(folder / "hooks.json") or "{}")
    groups = settings.setdefault("hooks", {}).setdefault("SessionStart", [])
    if ours not in groups:
        groups.append(ours)
    install(CODEX_HOME, files)
    install(folder, {}, {"hooks.json": json.dumps(settings, indent=2) + "\n"})
