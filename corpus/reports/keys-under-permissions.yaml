report: https://github.com/affaan-m/ECC/issues/380
part: config
fault: '`approval_policy` and `sandbox_mode` are under [permissions].'
seen: Codex 0.177.4 refused to start a thread.
first_try: error
caught: {profile: FAST, level: error, code: codex-config-refused}
broken:
  .codex/config.toml: |
    [permissions]
    approval_policy = "on-request"
    sandbox_mode = "workspace-write"
mended:
  .codex/config.toml: |
    approval_policy = "on-request"
    sandbox_mode = "workspace-write"
