v1-map-with-the-general-rule-first:
  agent: "permission:\n  bash:\n    '*': ask\n    'git log *': allow"
same-effect-twice:
  agent: |
    permissions:
      - {action: shell, resource: "*", effect: deny}
      - {action: shell, resource: "rm *", effect: deny}
same-effect-under-a-later-catch-all:
  agent: "permission:\n  bash:\n    'rm *': deny\n    '*': deny"
overruled-and-then-restored:
  agent: |
    permissions:
      - {action: edit, resource: "docs/*", effect: deny}
      - {action: edit, resource: "*", effect: allow}
      - {action: edit, resource: "docs/*", effect: deny}
partly-overruled:
  agent: "permission:\n  edit:\n    'docs/*': deny\n    '*.md': allow"
catch-all-after-a-deny:
  agent: "permission:\n  bash:\n    'sudo *': deny\n    '*': allow"
  fails: [rule-shadowed:4]
catch-all-after-an-allow-list:
  agent: "permission:\n  bash:\n    'ls': allow\n    'cat *': allow\n    '*': deny"
  fails: [rule-shadowed:4, rule-shadowed:5]
blanket-deny-after-an-ask:
  agent: |
    permissions:
      - {action: edit, resource: "plugins/**", effect: ask}
      - {action: edit, resource: "*", effect: deny}
  fails: [rule-shadowed:3]
wider-pattern-later:
  agent: "permission:\n  bash:\n    'git push *': deny\n    'git *': allow"
  fails: [rule-shadowed:4]
bare-command-under-its-starred-form:
  agent: "permission:\n  bash:\n    'git push': deny\n    'git push *': allow"
  fails: [rule-shadowed:4]
any-action-later:
  agent: "permission:\n  edit: deny\n  '*': allow"
  fails: [rule-shadowed:3]
one-character-does-not-cover-a-star:
  agent: "permission:\n  edit:\n    'a*': deny\n    'a?': allow"
write-and-edit-are-one-action:
  agent: "permission:\n  write: deny\n  edit: allow"
  fails: [rule-shadowed:3]
tools-that-disagree:
  agent: "tools:\n  write: false\n  edit: true"
  fails: [setting-replaced:3]
permission-replaces-a-tool-switched-off:
  agent: "tools:\n  bash: false\npermission:\n  bash:\n    'ls *': allow"
  fails: [setting-replaced:3]
permission-narrows-a-tool-switched-on:
  agent: "tools:\n  write: true\npermission:\n  write:\n    '*': deny\n    '*.md': allow"
agent-overrides-the-top-level:
  warns: [can-still-write, can-still-write]
  agent: "permission: {edit: allow}"
  config: '{"permission": {"edit": "deny"}}'
shadowed-at-the-top-level:
  config: '{"permission": {"bash": {"rm *": "deny", "*": "ask"}}}'
  fails: [rule-shadowed]
v1-action-in-a-v2-list:
  agent: "permissions:\n  - {action: bash, resource: 'rm *', effect: deny}"
  fails: [rule-never-matches:3]
  says: Write `shell`
task-in-a-v2-list:
  agent: "permissions:\n  - {action: task, resource: '*', effect: deny}"
  fails: [rule-never-matches:3]
v1-action-beside-its-v2-twin:
  agent: |
    permissions:
      - {action: bash, resource: "*", effect: deny}
      - {action: shell, resource: "*", effect: deny}
v1-action-that-a-wildcard-makes-harmless:
  agent: |
    permissions:
      - {action: "*", resource: "*", effect: deny}
      - {action: bash, resource: "*", effect: deny}
  warns: [rule-never-matches]
capitalised-tool:
  agent: "tools: {Bash: false}"
  fails: [rule-never-matches]
misspelt-action:
  agent: "permissions:\n  - {action: edti, resource: '*', effect: deny}"
  fails: [rule-never-matches]
action-of-an-mcp-tool:
  agent: "permissions:\n  - {action: db_query, resource: '*', effect: deny}"
unknown-action-that-nothing-provides:
  agent: "permissions:\n  - {action: terminal, resource: '*', effect: deny}"
  warns: [rule-never-matches]
leading-dot-slash:
  agent: "permission:\n  edit:\n    './secrets/*': deny"
  fails: [rule-never-matches:4]
braces:
  agent: "permission:\n  read:\n    '*.{pem,key}': deny"
  fails: [rule-never-matches:4]
braces-in-a-command:
  agent: "permission:\n  bash:\n    'echo {a,b}': deny"
folder-with-no-star:
  agent: "permission:\n  edit:\n    'secrets/': deny"
  fails: [rule-never-matches:4]
double-star-misses-the-top:
  agent: "permission:\n  edit:\n    '**/*.pem': deny"
  warns: [rule-never-matches]
delegate-that-does-not-exist:
  agent: "permission:\n  task:\n    '*': deny\n    ghost: allow"
  fails: [unknown-agent:5]
delegate-named-without-its-folder:
  agent: "permission:\n  task:\n    checker: allow"
  files: {.opencode/agents/team/checker.md: "---\nmode: subagent\n---\nCheck.\n"}
  fails: [unknown-agent]
  says: team/checker
delegate-that-is-dropped:
  agent: "permission:\n  task:\n    b: allow"
  files: {.opencode/agents/b.md: "---\nmode: child\n---\nCheck.\n"}
  fails: [agent-dropped, unknown-agent]
delegate-that-is-disabled:
  agent: "permission:\n  task:\n    general: allow"
  config: '{"agents": {"general": {"disabled": true}}}'
  fails: [unknown-agent]
disabled-agent-denied-as-well:
  agent: "permission:\n  task:\n    general: deny"
  config: '{"agents": {"general": {"disabled": true}}}'
delegate-that-is-primary:
  agent: "permission:\n  task:\n    b: allow"
  files: {.opencode/agents/b.md: "---\ndescription: d\n---\nCheck.\n"}
  fails: [agent-unreachable]
built-in-delegate:
  agent: "permission:\n  task:\n    '*': deny\n    explore: allow"
pattern-that-matches-no-agent:
  agent: "permission:\n  task:\n    '*': deny\n    'team/*': allow"
  fails: [unknown-agent]
delegate-that-a-plugin-may-register:
  agent: "permission:\n  task:\n    ghost: allow"
  files: {.opencode/plugins/team.js: "export default {id: 'team', setup() {}}\n"}
  warns: [left-to-runtime]
terminal-plugin-registers-no-agent:
  agent: "permission:\n  task:\n    ghost: allow"
  files: {.opencode/plugins/hud/tui.tsx: "export default {}\n"}
  fails: [unknown-agent]
all-tools-switched-off-last:
  agent: "tools:\n  read: true\n  '*': false"
  fails: [rule-shadowed:3]
subagent-that-delegates:
  agent: "mode: subagent\npermission:\n  task: {explore: allow}"
  warns: [agent-unreachable]
subagent-that-delegates-within-the-depth:
  agent: "mode: subagent\npermission:\n  task: {explore: allow}"
  config: '{"experimental": {"subagent_depth": 2}}'
no-break-space-before-a-pattern:
  agent: "permissions:\n  - action: edit\n    resource: \_'*.env'\n    effect: deny"
  fails: [rule-never-matches]
  says: the pattern has a no-break space
no-break-space-in-a-files-name:
  agent: "permission: {edit: {'a\_b.md': deny}}"
no-break-space-in-a-command:
  agent: "permission: {bash: {'git\_push *': deny}}"
  fails: [rule-never-matches]
  says: the pattern has a no-break space
