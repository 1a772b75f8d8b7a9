report: https://github.com/dyoshikawa/rulesync/issues/1597
part: permissions
fault: A Codex permission profile has a glob that is under no root.
seen: Codex 0.177.4 refused to start a thread.
first_try: error
caught: {profile: RUNTIME, level: error, code: codex-config-invalid}
broken:
  .codex/config.toml: |
    default_permissions = "kit"

    [permissions.kit]
    extends = ":workspace"

    [permissions.kit.filesystem]
    glob_scan_max_depth = 4
    "**/*.tf" = "none"
mended:
  .codex/config.toml: |
    default_permissions = "kit"

    [permissions.kit]
    extends = ":workspace"

    [permissions.kit.filesystem]
    glob_scan_max_depth = 4

    [permissions.kit.filesystem.":workspace_roots"]
    "**/*.tf" = "none"
