report: https://github.com/affaan-m/ECC/issues/380
part: config
fault: '`approval_policy` and `sandbox_mode` are under [permissions].'
broken:
  .codex/config.toml: |
    [permissions]
    approval_policy = "on-request"
    sandbox_mode = "workspace-write"
mended:
  .codex/config.toml: |
    approval_policy = "on-request"
    sandbox_mode = "workspace-write"
