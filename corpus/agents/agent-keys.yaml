colour-by-name-in-v2:
  agent: "mode: subagent\ncolor: teal"
colour-by-name-in-v1:
  agent: "color: teal\ntemperature: 0.2"
  fails: [agent-dropped:2]
variant-beside-the-model:
  agent: "model: openai/gpt-6-luna\nvariant: high"
variant-beside-the-model-in-v1:
  agent: "model: openai/gpt-6-luna\nvariant: high\ntools: {bash: false}"
model-as-a-mapping:
  agent: "model: {providerID: openai, model: gpt-6-luna, variant: high}"
two-variants:
  agent: "model: openai/gpt-6-luna#max\nvariant: low"
  fails: [setting-lost:3]
variant-with-no-model:
  agent: "variant: low"
  fails: [setting-lost:2]
variant-with-no-model-in-v1:
  agent: "variant: low\ntemperature: 0"
  fails: [setting-lost:2]
model-with-no-provider:
  agent: "model: sonnet"
  fails: [agent-dropped:2]
model-with-no-provider-in-v1:
  agent: "name: a\nmodel: sonnet"
  fails: [setting-lost:3]
inherited-model-in-v1:
  agent: "name: a\nmodel: inherit"
  warns: [setting-lost]
hash-variant-beside-a-permission-map:
  agent: "model: openai/gpt-6-luna#high\npermission: {bash: deny}"
  fails: [setting-lost:2]
  says: the key `permission` makes this file V1
hash-variant-beside-any-unknown-key:
  agent: "model: openai/gpt-6-luna#high\nauthor: someone"
  fails: [setting-lost:2]
  warns: [unknown-key]
unknown-key-that-costs-nothing:
  agent: "model: openai/gpt-6-luna#high\nname: other\npermissions: []"
  warns: [unknown-key]
name-that-repeats-the-id:
  agent: "name: a\npermissions: []"
unknown-keys-that-look-like-known-ones:
  agent: "code: x\nrequires: [git]\nversion: 2\nmodels: [a, b]"
  warns: [unknown-key, unknown-key, unknown-key, unknown-key]
model-options-in-v1:
  agent: "reasoningEffort: high\ntemperature: 0.1"
unknown-mode:
  agent: "mode: sub-agent"
  fails: [agent-dropped:2]
zero-steps:
  agent: "steps: 0"
  fails: [agent-dropped:2]
tools-as-a-line-of-names:
  agent: "tools: Grep, Glob"
  fails: [agent-dropped:2]
tools-as-a-list:
  agent: "tools: [read, grep]"
  fails: [agent-dropped:2]
tool-set-to-an-effect:
  agent: "tools:\n  bash: deny"
  fails: [agent-dropped:3]
map-under-permissions:
  agent: "permissions:\n  bash: deny"
  fails: [agent-dropped:2]
  says: name the key `permission`
list-under-permission:
  agent: "permission:\n  - {action: edit, resource: '*', effect: deny}"
  fails: [agent-dropped:2]
rule-with-no-resource:
  agent: "permissions:\n  - {action: edit, effect: deny}"
  fails: [agent-dropped:3]
rule-with-an-unknown-effect:
  agent: "permissions:\n  - action: edit\n    resource: '*'\n    effect: block"
  fails: [agent-dropped:5]
patterns-for-question:
  agent: "permission:\n  question: {'*': deny}"
  fails: [agent-dropped:3]
permissions-with-a-letter-lost:
  agent: "permisions:\n  - {action: shell, resource: '*', effect: deny}"
  fails: [setting-lost:2]
  says: Write `permissions`
permissions-misspelt-with-a-model:
  agent: "model: openai/gpt-6-luna#high\npremissions:\n  - {action: shell, resource: '*', effect: deny}"
  fails: [setting-lost:2, setting-lost:3]
rules-under-another-key:
  agent: "rules:\n  - {action: shell, resource: '*', effect: deny}"
  fails: [setting-lost:2]
capitalised-key:
  agent: "Mode: subagent"
  fails: [setting-lost:2]
swapped-letters:
  agent: "modle: openai/gpt-6-luna"
  fails: [setting-lost:2]
  says: Write `model`
both-permission-forms:
  agent: "permission: {bash: deny}\npermissions: []"
  fails: [setting-lost:2]
tools-in-a-v2-agent:
  agent: "permissions: []\ntools: {bash: false}"
  fails: [setting-lost:3]
effort-in-a-v2-agent:
  agent: "permissions: []\nreasoningEffort: high"
  fails: [setting-lost:3]
another-tools-deny-list:
  agent: "disallowedTools: Bash"
  fails: [setting-lost:2]
prompt-in-the-frontmatter:
  files: {.opencode/agents/a.md: "---\nprompt: Be brief\n---\n"}
  fails: [setting-lost:2]
system-in-the-frontmatter:
  agent: "system: Be brief"
  fails: [setting-lost:2]
subagent-in-the-modes-folder:
  files: {.opencode/modes/a.md: "---\nmode: subagent\n---\nCheck.\n"}
  fails: [setting-lost:2]
same-id-in-both-folders:
  agent: "mode: subagent"
  files: {.opencode/agent/a.md: "---\nmode: subagent\n---\nAn older prompt.\n"}
  fails: [setting-replaced]
json-adds-to-a-markdown-agent:
  agent: "mode: subagent"
  config: '{"agents": {"a": {"model": "openai/gpt-6-luna"}}}'
empty-body-replaces-a-json-prompt:
  files: {.opencode/agents/a.md: "---\nmode: subagent\n---\n"}
  config: '{"agents": {"a": {"system": "Check."}}}'
  fails: [setting-replaced]
