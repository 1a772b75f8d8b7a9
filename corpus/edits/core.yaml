model-changed-but-not-rendered:
  about: Vera's effort is changed in Core, and the outputs are forgotten.
  render: false
  changes:
    - {file: core/models.toml, old: 'vera = { family = "luna", effort = "max" }', new: 'vera = { family = "luna", effort = "high" }'}

role-without-a-model:
  about: A merge drops Orin from the model map, so that the pack cannot be rendered.
  render: false
  changes:
    - {file: core/models.toml, old: "orin = { family = \"luna\", effort = \"max\" }\n", new: ""}

root-on-the-small-model:
  about: A cheap model, chosen for a trial, is left on Kael.
  render: true
  changes:
    - {file: core/models.toml, old: 'kael = { family = "sol"', new: 'kael = { family = "luna"'}

model-without-its-provider:
  about: Codex's spelling of a model is pasted into OpenCode's field.
  render: true
  changes:
    - {file: core/models.toml, old: 'opencode = "openai/gpt-6-luna"', new: 'opencode = "gpt-6-luna"'}

model-misspelt-for-codex:
  about: Two letters of a model's name are swapped, for Codex only.
  render: true
  first: {profile: RUNTIME, suite: "codex::catalogue"}
  changes:
    - {file: core/models.toml, old: 'codex = "gpt-6-luna"', new: 'codex = "gpt-6-lnua"'}

reviewer-may-edit:
  about: Vera is given the edit tool, so that she can fix typos.
  render: true
  changes:
    - file: core/roles.toml
      old: "independently.\"\nkind = \"specialist\"\naccess = [\"read\"]"
      new: "independently.\"\nkind = \"specialist\"\naccess = [\"read\", \"edit\"]"

tester-without-a-shell:
  about: Nox loses the shell, and so can run no test.
  render: true
  changes:
    - {file: core/roles.toml, old: 'access = ["read", "shell"]', new: 'access = ["read"]'}

root-without-its-result-policy:
  about: The completion gate and the question barrier drop out of Kael's prompt with their policy.
  render: true
  changes:
    - {file: core/roles.toml, old: '"authority", "result-lifecycle"]', new: '"authority"]'}

reasoner-cannot-ask-for-evidence:
  about: Talos, who has no tools, loses the policy that says how to ask for evidence.
  render: true
  changes:
    - file: core/roles.toml
      old: "security defect from the evidence given.\"\nkind = \"specialist\"\naccess = []\npolicies = [\"evidence-requests\", "
      new: "security defect from the evidence given.\"\nkind = \"specialist\"\naccess = []\npolicies = ["

capability-overstated:
  about: The capability table says that Codex enforces each role's tools, which it does not.
  render: true
  first: {profile: RUNTIME, suite: "codex_family::runtime_lets_a_read_only_role_write"}
  changes:
    - {file: core/capabilities.toml, old: 'ROLE_TOOLS = ["GAP"', new: 'ROLE_TOOLS = ["SUPPORTED"'}

conflict-markers-in-a-prompt:
  about: A merge conflict is committed unresolved.
  render: true
  changes:
    - file: core/roles/vera.md
      old: "# Vera\n"
      new: "# Vera\n\n<<<<<<< HEAD\nBe brief.\n=======\nBe thorough.\n>>>>>>> review-depth\n"

root-without-its-authority-policy:
  about: The rules for granting a writer its scope drop out of Kael's prompt.
  render: true
  changes:
    - {file: core/roles.toml, old: '"routing", "authority", ', new: '"routing", '}

root-without-its-routing-policy:
  about: Preflight, routing, assignments and concurrency drop out of Kael's prompt.
  render: true
  changes:
    - {file: core/roles.toml, old: '["routing", "authority"', new: '["authority"'}

maintainer-without-its-policy:
  about: Aegis loses the policy on the work that it launches.
  render: true
  changes:
    - {file: core/roles.toml, old: 'policies = ["external-work"]', new: 'policies = []'}
