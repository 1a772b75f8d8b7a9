report: https://github.com/gsd-build/get-shit-done/issues/2760
part: roles
fault: The installer declares each role in an [agents] table of its own. The maintainer doubted that this release
  of the installer wrote them.
seen: After the install, Codex 0.177.4 exited with `duplicate key`.
first_try: error
caught: {profile: FULL, level: error, code: installer-breaks-pack}
files:
  olympus.yaml: |
    files:
      "home/agents/*.toml": ~/.codex/agents
    installer:
      scope: global
      install: ["{python}", -B, "{source}/install.py"]
  careful.py:
    shared: careful.py
  home/agents/scout.toml: |
    name = "scout"
    description = "Finds things in the code"
    developer_instructions = "Search, and report what you find."
  home/agents/tracer.toml: |
    name = "tracer"
    description = "Finds things in the code"
    developer_instructions = "Search, and report what you find."
broken:
  install.py: |
    from careful import CODEX_HOME, install, settings_of, shipped, text_of

    config = text_of(CODEX_HOME / "config.toml")
    declared = settings_of(CODEX_HOME / "config.toml").get("agents", {})
    for name in ("scout", "tracer"):
        if name not in declared:
            config += f'\n[agents]\nname = "{name}"\ndescription = "Finds things in the code"\nconfig_file = "agents/{name}.toml"\n'
    install(CODEX_HOME, shipped("home"), {"config.toml": config})
mended:
  install.py: |
    from careful import CODEX_HOME, install, settings_of, shipped, text_of

    config = text_of(CODEX_HOME / "config.toml")
    declared = settings_of(CODEX_HOME / "config.toml").get("agents", {})
    for name in ("scout", "tracer"):
        if name not in declared:
            config += f'\n[agents.{name}]\ndescription = "Finds things in the code"\nconfig_file = "agents/{name}.toml"\n'
    install(CODEX_HOME, shipped("home"), {"config.toml": config})
