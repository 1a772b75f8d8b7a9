codex-role-without-instructions:
  about: The key for a role's prompt is shortened.
  render: true
  changes:
    - {file: olympus_render/codex.py, old: "f'developer_instructions = ", new: "f'instructions = "}

codex-role-with-broken-toml:
  about: A role's description is written without quotes.
  render: true
  changes:
    - {file: olympus_render/codex.py, old: "{json.dumps(role.summary, ensure_ascii=False)}", new: "{role.summary}"}

codex-effort-key-misspelt:
  about: The effort's key loses its prefix.
  render: true
  changes:
    - {file: olympus_render/codex.py, old: model_reasoning_effort, new: reasoning_effort}

codex-root-prompt-unread:
  about: The fallback file name is in the wrong case, so the root is not Kael.
  render: true
  first: {profile: RUNTIME, suite: "codex_family::root_is_kael_unless_the_project_has_an_agents_file"}
  changes:
    - {file: olympus_render/codex.py, old: '["CODEX.md"]', new: '["Codex.md"]'}

codex-gets-the-maintainer:
  about: Aegis becomes a Codex role, which any thread could spawn.
  render: true
  changes:
    - {file: olympus_render/codex.py, old: 'for role in core.of_kind("specialist")', new: 'for role in core.roles if role.kind != "root"'}

codex-never-asks:
  about: The approval policy of an unattended trial is left in.
  render: true
  first: {profile: RUNTIME, suite: "codex_family::edit_of_a_managed_file_is_put_to_the_user_and_not_denied"}
  changes:
    - {file: olympus_render/codex.py, old: 'approval_policy = "on-request"', new: 'approval_policy = "never"'}

codex-approval-policy-misspelt:
  about: The approval policy is written with an underscore.
  render: true
  changes:
    - {file: olympus_render/codex.py, old: '"on-request"', new: '"on_request"'}

codex-limit-counts-the-root:
  about: One is added to the limit for the root, which Codex does not count.
  render: true
  first: {profile: RUNTIME, suite: "codex_family::four_children_run_and_a_fifth_is_refused"}
  changes:
    - {file: olympus_render/codex.py, old: "{core.max_children}", new: "{core.max_children + 1}"}

codex-root-prompt-writable:
  about: CODEX.md is no longer read-only in the shared sandbox.
  render: true
  first: {profile: RUNTIME, suite: "codex_family::writers_shell_cannot_change_codexs_managed_files"}
  changes:
    - {file: olympus_render/codex.py, old: '"CODEX.md" = "read', new: '"CODEX.md" = "write'}

codex-role-left-behind:
  about: A role from a trial stays beside the rendered ones.
  render: false
  changes:
    - {file: .codex/agents/trial.toml, new: "name = \"trial\"\ndescription = \"A trial.\"\ndeveloper_instructions = \"Try things.\"\n"}
