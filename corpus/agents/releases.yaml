# Releases of line 2 that disagree.
variant-in-a-v1-agent-is-lost-on-some-releases:
  agent: &hash-in-v1 "model: openai/gpt-6-luna#high\npermission: {bash: deny}"
  olympus: &line-2 {runtimes: {opencode: 2}}
  warns: [setting-lost]
  says: "on OpenCode 2 (from 2.2.5 and before 2.4.2): the model is lost"
variant-in-a-v1-agent-on-a-later-release:
  agent: *hash-in-v1
  olympus: &later {runtimes: {opencode: 2.5.1}}
variant-in-a-v1-agent-on-two-pinned-releases:
  agent: *hash-in-v1
  olympus: {runtimes: {opencode: [2.2.5, 2.5.1]}}
  fails: [setting-lost:2]
  says: "on OpenCode 2.2.5: the model is lost"
variant-in-a-v1-command-on-a-later-release:
  config: '{"command": {"c": {"template": "T", "model": "a/b#high"}}}'
  olympus: *later
name-that-only-some-releases-go-by:
  agent: "name: other"
  olympus: *line-2
  warns: [releases-differ]
  says: "(from 2.4.3): `name` makes this agent 'other'"
command-that-goes-by-the-name:
  agent: "name: other"
  files: {.opencode/commands/c.md: "---\nagent: other\n---\nGo\n"}
  olympus: *line-2
  warns: [releases-differ, unknown-agent]
command-that-goes-by-the-name-on-a-later-release:
  agent: "name: other"
  files: {.opencode/commands/c.md: "---\nagent: other\n---\nGo\n"}
  olympus: *later
command-that-goes-by-the-file-on-a-later-release:
  agent: "name: other\npermissions: []"
  files: {.opencode/commands/c.md: "---\nagent: a\n---\nGo\n"}
  olympus: *later
  fails: [unknown-agent]
one-command-goes-by-each-so-no-release-is-sound:
  agent: "name: other"
  files: {.opencode/commands/c.md: "---\nagent: a\n---\nGo\n", .opencode/commands/d.md: "---\nagent: other\n---\nGo\n"}
  olympus: *line-2
  fails: [unknown-agent, unknown-agent]
  warns: [releases-differ]
new-policy-action:
  config: &new-policy '{"policies": [{"action": "websearch.use", "resource": "*", "effect": "deny"}]}'
  olympus: *line-2
  warns: [setting-lost]
  says: before 2.3.0
new-policy-action-on-a-later-release:
  config: *new-policy
  olympus: *later
policy-action-that-no-release-has:
  config: '{"policies": [{"action": "web.use", "resource": "*", "effect": "deny"}]}'
  olympus: *line-2
  fails: [setting-lost:1]
new-keys:
  config: &new-keys '{"automations": {}, "identities": {}, "mcp": {"servers": {"s": {"type": "remote", "url": "u", "pool": 1, "identity": "i"}}}}'
  olympus: *line-2
  warns: [unknown-key, unknown-key, unknown-key, unknown-key]
  says: before 2.5.1
new-keys-on-a-later-release:
  config: *new-keys
  olympus: *later
new-name-of-a-media-action:
  agent: "permission: {generate_image: deny}"
  olympus: *line-2
  warns: [rule-never-matches]
  says: before 2.4.0
old-name-of-a-media-action:
  agent: "permission: {experimental_image_generate: deny}"
  olympus: *line-2
rule-on-schedules:
  agent: "permission: {schedule: deny}"
  olympus: *line-2
  warns: [rule-never-matches]
  says: from 2.5.1

# Line 1.
v1-forms-serve-both-lines:
  agent: "mode: subagent\nmodel: a/b\nvariant: high\npermission: {bash: deny, task: {'*': deny}}"
  config: '{"default_agent": "build", "permission": {"edit": "ask"}, "experimental": {"subagent_depth": 2}}'
  olympus: &both {runtimes: {opencode: [1, 2]}}
rule-list-is-ignored:
  warns: [can-still-write, can-still-write]
  agent: "permissions:\n  - {action: edit, resource: '*', effect: deny}"
  olympus: *both
  fails: [setting-lost:2]
  says: "on OpenCode 1: `permissions` has no effect here"
rule-list-beside-a-map-that-agrees:
  agent: "permissions:\n  - {action: shell, resource: '*', effect: deny}\npermission: {bash: deny}"
  olympus: *both
rule-list-beside-a-map-that-differs:
  warns: [can-still-write, can-still-write]
  agent: "permissions:\n  - {action: shell, resource: '*', effect: deny}\npermission: {edit: deny}"
  olympus: *both
  fails: [setting-lost:2, setting-lost:4]
rule-list-in-json:
  config: '{"permissions": [], "share": "disabled"}'
  olympus: *both
  fails: [config-fatal:1]
named-colour:
  agent: "color: cyan"
  olympus: *both
  fails: [config-fatal:2]
  says: "on OpenCode 1: OpenCode loads no agent at all"
fault-of-both-lines:
  agent: "permission: {edit: {'src/*': deny, '*': allow}}"
  olympus: *both
  fails: [rule-shadowed:2]
  says: "on OpenCode 1 and 2: this rule"
inline-variant:
  agent: "model: a/b#high"
  olympus: &line-1 {runtimes: {opencode: 1}}
  fails: [setting-lost:2]
variant-without-a-model:
  agent: "variant: high"
  olympus: *line-1
  fails: [setting-lost:2]
v2-names-in-a-map:
  agent: "permission: {shell: deny, subagent: deny}"
  olympus: *line-1
  fails: [rule-never-matches, rule-never-matches]
  says: Write `bash`
broken-yaml-opens-the-agent:
  agent: "mode: subagent\nmode: subagent"
  olympus: *line-1
  fails: [frontmatter-unread:3]
  says: may do everything
json-syntax:
  config: "{"
  olympus: *line-1
  fails: [config-fatal:1]
missing-prompt-file:
  config: '{"agent": {"a": {"prompt": "{file:./no.md}"}}}'
  olympus: *line-1
  fails: [reference-missing:1]
  says: no agent at all
v2-plugins-key:
  config: '{"plugins": ["team"], "share": "disabled"}'
  olympus: *line-1
  fails: [setting-lost:1]
v1-plugin-and-tool:
  files: &v1-code
    .opencode/plugins/p.js: "export const P = async () => ({})\n"
    .opencode/tool/t.js: "import {tool} from '@opencode-ai/plugin'\n"
  olympus: *line-1
v1-plugin-and-tool-for-both-lines:
  files: *v1-code
  olympus: *both
  fails: [plugin-dropped, file-unread]
  says: "{id, server, setup}"
v1-plugin-that-exports-a-string:
  files: {.opencode/plugins/p.ts: "export default async () => ({})\nexport const version: string = '1.0'\n"}
  olympus: *line-1
  fails: [plugin-dropped:2]
v1-bundle-that-exports-a-list:
  files: {.opencode/plugins/p.js: "var a = ['x'];\nvar P = async () => ({});\nexport {\n  P as default,\n  a as EVENTS\n};\n"}
  olympus: *line-1
  fails: [plugin-dropped:1]
v1-plugin-object-beside-a-string:
  files: {.opencode/plugins/p.js: "export const id = 'p'\nexport default {id, server: async () => ({})}\n"}
  olympus: *line-1
v1-plugin-object-on-line-2:
  files: {.opencode/plugins/p.js: "const P = async () => ({})\nexport default {\n  id: 'p',\n  server: P,\n}\n"}
  fails: [plugin-dropped:2]
  says: has `server` but no `setup`
plugin-object-that-may-get-its-setup-from-another:
  files: {.opencode/plugins/p.js: "import {P, rest} from 'q'\nexport default {id: 'p', server: P, ...rest}\n"}
v1-plugin-with-an-export-in-a-template:
  files: {.opencode/plugins/p.js: "const text = `\nexport const a = 1\n`\nexport const P = async () => ({})\n"}
  olympus: *line-1
tools-alone:
  files: {.opencode/tool/t.js: "import {tool} from '@opencode-ai/plugin'\n"}
  olympus: *line-1
v2-plugin:
  files: {.opencode/plugins/p.js: "export default {id: 'p', setup() {}}\n"}
  olympus: *both
  fails: [plugin-dropped]
  says: "on OpenCode 1: its default export"
plugin-for-both-lines:
  files: {.opencode/plugins/p.js: "export default {id: 'p', server: async () => ({}), setup() {}}\n"}
  olympus: *both
plugin-folder-that-no-config-lists:
  files: {.opencode/plugins/p/index.js: "export const P = async () => ({})\n"}
  olympus: *line-1
  fails: [plugin-dropped]
plugin-file-that-a-config-lists:
  config: '{"plugin": ["./lib/p.js"]}'
  files: {lib/p.js: "export const P = async () => ({})\n"}
  olympus: *line-1
skill-without-a-name:
  files: {.opencode/skills/s/SKILL.md: "---\ndescription: d\n---\nx\n"}
  olympus: *both
  fails: [skill-dropped]
name-renames-the-agent:
  agent: "name: other\nmode: subagent"
  config: '{"permission": {"task": {"*": "deny", "a": "allow"}}}'
  olympus: *line-1
  fails: [unknown-agent:1]
v1-plugin-with-a-helper-named-setup:
  files: {.opencode/plugins/p.js: "function setup() { return async () => ({}) }\nexport default setup()\n"}
  olympus: *line-1
v2-plugin-in-a-constant:
  files: {.opencode/plugins/p.ts: "const mine = Plugin.define({id: 'p', async setup() {}})\nexport default mine;\n"}
  olympus: *line-1
  fails: [plugin-dropped]
key-of-a-command-that-looks-like-model:
  files: {.opencode/commands/c.md: "---\nmode: primary\n---\nGo\n"}
  olympus: *line-1
  warns: [unknown-key]
