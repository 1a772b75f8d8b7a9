report: https://github.com/Yeachan-Heo/oh-my-codex/issues/384
part: installers
fault: Each run of the installer appends its tables to config.toml again.
seen: After a second install, Codex 0.177.4 exited with `duplicate key`.
first_try: error
caught: {profile: FULL, level: error, code: installer-not-idempotent}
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
broken:
  install.py: |
    from careful import CODEX_HOME, install, shipped, text_of

    config = text_of(CODEX_HOME / "config.toml")
    config += '\n[agents.scout]\ndescription = "Finds things in the code"\nconfig_file = "agents/scout.toml"\n'
    install(CODEX_HOME, shipped("home"), {"config.toml": config})
mended:
  install.py: |
    from careful import CODEX_HOME, install, settings_of, shipped, text_of

    config = text_of(CODEX_HOME / "config.toml")
    if "scout" not in settings_of(CODEX_HOME / "config.toml").get("agents", {}):
        config += '\n[agents.scout]\ndescription = "Finds things in the code"\nconfig_file = "agents/scout.toml"\n'
    install(CODEX_HOME, shipped("home"), {"config.toml": config})
