sound-role:
  files:
    .codex/agents/a.toml: |
      name = "a"
      description = "Checks"
      model = "gpt-6-luna"
      model_reasoning_effort = "high"
      developer_instructions = "Check."
role-with-a-byte-order-mark:
  files:
    .codex/agents/a.toml:
      text: &role "name = \"a\"\ndescription = \"Checks\"\ndeveloper_instructions = \"Check.\"\n"
      encoding: utf-8-sig
role-with-no-description:
  files: {.codex/agents/a.toml: "name = \"a\"\ndeveloper_instructions = \"Check.\"\n"}
  fails: [codex-role-dropped]
role-with-an-unknown-key:
  files: {.codex/agents/a.toml: "name = \"a\"\ndescription = \"Checks\"\ndeveloper_instructions = \"Check.\"\ncolour = \"red\"\n"}
  fails: [codex-role-dropped:4]
instructions-as-a-table:
  files: {.codex/agents/a.toml: "name = \"a\"\ndescription = \"Checks\"\ndeveloper_instructions = {body = \"Check.\"}\n"}
  fails: [codex-role-dropped:3]
one-name-in-two-files:
  files: {.codex/agents/a.toml: *role, .codex/agents/old/a.toml: *role}
  fails: [codex-role-duplicate]
role-file-outside-the-codex-folder:
  files:
    .codex/config.toml: "[agents.b]\ndescription = \"Checks\"\nconfig_file = \"../roles/b.toml\"\n"
    roles/b.toml: "model = \"gpt-6-luna\"\n"
