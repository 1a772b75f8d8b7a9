sound-command:
  files: {.opencode/commands/go.md: "---\ndescription: Goes\nagent: general\n---\nDo $ARGUMENTS\n"}
command-with-no-frontmatter:
  files: {.opencode/command/go.md: "Do $ARGUMENTS\n"}
marker-before-a-commands-frontmatter:
  files: {.opencode/commands/go.md: "<!-- do not edit -->\n---\nagent: general\n---\nDo it\n"}
  fails: [frontmatter-unread:2]
marker-after-a-commands-frontmatter:
  files: {.opencode/commands/go.md: "---\nagent: general\n---\n<!-- do not edit -->\nDo it\n"}
command-with-bad-yaml:
  files: {.opencode/commands/go.md: "---\nargument-hint: [file] [line]\n---\nDo it\n"}
  fails: [command-dropped:2]
command-model-with-no-provider:
  files: {.opencode/commands/go.md: "---\nmodel: haiku\n---\nDo it\n"}
  fails: [command-dropped:2]
command-for-an-unknown-agent:
  files: {.opencode/commands/go.md: "---\ndescription: Goes\nagent: genral\n---\nDo it\n"}
  fails: [unknown-agent:3]
  says: Did you mean 'general'
command-with-a-misspelt-agent-key:
  files: {.opencode/commands/go.md: "---\nagnet: general\n---\nDo it\n"}
  fails: [setting-lost:2]
command-with-an-agents-key:
  files: {.opencode/commands/go.md: "---\nmode: subagent\n---\nDo it\n"}
  warns: [unknown-key]
same-command-twice:
  files: {.opencode/commands/go.md: "Do it\n"}
  config: '{"commands": {"go": {"template": "Do that"}}}'
  fails: [setting-replaced]
json-command-with-no-template:
  config: '{"command": {"go": {"description": "Goes"}}}'
  fails: [command-dropped]
comments-and-trailing-commas:
  files:
    opencode.jsonc: |
      // The team
      {"agents": {"a": {"mode": "subagent", /* for now */ "description": "see http://x",},},}
config-with-a-byte-order-mark:
  files: {opencode.json: {text: '{"agents": {"a": {}}}', encoding: utf-8-sig}}
config-in-utf-16:
  files: {opencode.json: {text: '{"agents": {"a": {}}}', encoding: utf-16}}
  fails: [config-dropped]
  says: UTF-16
missing-comma:
  config: "{\n\"model\": \"a/b\"\n\"agents\": {}\n}"
  fails: [config-dropped:3]
single-quotes:
  config: "{'model': 'a/b'}"
  fails: [config-dropped:1]
config-that-is-a-list:
  config: "[]"
  fails: [config-dropped]
repeated-json-key:
  config: "{\"permission\": {\"edit\": \"deny\"},\n\"permission\": {\"bash\": \"deny\"}}"
  fails: [setting-replaced:1]
one-bad-top-level-rule:
  config: "{\"permissions\": [\n{\"action\": \"edit\", \"resource\": \"*\", \"effect\": \"ask\"},\n{\"action\": \"shell\"}]}"
  fails: [setting-lost:3]
one-bad-json-agent:
  config: '{"agents": {"a": {"mode": "child"}, "b": {}}}'
  fails: [agent-dropped]
v1-key-under-agents:
  config: '{"agents": {"a": {"prompt": "Check."}}}'
  fails: [setting-lost]
v2-key-under-agent:
  config: '{"agent": {"a": {"permissions": []}}}'
  fails: [setting-lost]
variant-key-under-agents:
  config: '{"agents": {"a": {"model": "a/b", "variant": "high"}}}'
  fails: [setting-lost]
agent-in-both-json-forms:
  config: '{"agent": {"a": {"permission": "deny"}}, "agents": {"a": {"mode": "all"}}}'
  fails: [setting-replaced]
misspelt-top-level-key:
  config: '{"model": "a/b", "defaultAgent": "plan"}'
  fails: [setting-lost]
  says: default_agent
retired-top-level-key:
  config: '{"model": "a/b", "theme": "dark"}'
  warns: [unknown-key]
depth-at-the-top-level:
  config: '{"model": "a/b", "subagent_depth": 2}'
  fails: [setting-lost]
default-agent-that-does-not-exist:
  config: '{"default_agent": "ghost"}'
  fails: [unknown-agent:1]
default-agent-that-is-a-subagent:
  agent: "mode: subagent"
  config: '{"default_agent": "a"}'
  fails: [agent-unreachable]
default-agent-that-is-hidden:
  agent: "hidden: true"
  config: '{"default_agent": "a"}'
  fails: [agent-unreachable]
prompt-from-a-file:
  config: '{"agents": {"a": {"system": "{file:./prompts/a.txt}"}}}'
  files: {prompts/a.txt: "Check \"all\".\n"}
prompt-from-a-missing-file:
  config: '{"agent": {"a": {"prompt": "{file:./prompts/a.txt}"}}}'
  fails: [reference-missing]
missing-file-in-a-comment:
  config: "{\n// \"system\": \"{file:gone.txt}\"\n\"model\": \"a/b\"}"
key-from-the-users-own-file:
  config: '{"provider": {"x": {"options": {"apiKey": "{file:~/.keys/x}"}}}}'
  warns: [reference-missing]
model-from-the-environment:
  agent: "mode: all"
  config: '{"model": "{env:TEAM_MODEL}"}'
  warns: [setting-lost]
variable-does-not-excuse-the-rest-of-its-line:
  config: '{"username": "{env:USER}", "agents": {"a": {"mode": "child"}}}'
  fails: [agent-dropped]
instructions-by-glob:
  config: '{"instructions": ["rules/**/*.{md,txt}"]}'
  files: {rules/style/a.md: "Be brief.\n"}
missing-instructions:
  config: '{"instructions": ["rules/style.md"]}'
  fails: [reference-missing]
instructions-beside-the-config:
  files: {.opencode/opencode.json: '{"instructions": ["./style.md"]}', .opencode/style.md: "Be brief.\n"}
  fails: [reference-missing]
  says: Write .opencode/style.md
mcp-server-with-a-line-for-a-command:
  config: '{"mcp": {"db": {"type": "local", "command": "node db.js"}}}'
  fails: [setting-lost]
mcp-server-in-another-tools-form:
  config: '{"mcp": {"db": {"type": "local", "command": ["db"], "enabled": false, "env": {"A": "b"}}}}'
  fails: [setting-lost]
v1-plugin:
  agent: "mode: all"
  files: {.opencode/plugin/old.ts: "export const Old = async () => ({})\n"}
  fails: [plugin-dropped]
configured-plugin-that-is-a-file:
  config: '{"plugins": ["./lib/p.js"]}'
  files: {lib/p.js: "export default {id: 'p', setup() {}}\n"}
  fails: [plugin-dropped]
configured-plugin-that-is-missing:
  config: '{"plugins": ["./dist"]}'
  fails: [reference-missing]
configured-plugin-that-prepare-builds:
  config: '{"plugins": ["./dist"]}'
  olympus: {prepare: [npm, run, build]}
  warns: [reference-missing]
v1-tool:
  agent: "mode: all"
  files: {.opencode/tools/db.ts: "import { tool } from '@opencode-ai/plugin'\n"}
  fails: [file-unread]
config-with-a-leading-dot:
  agent: "mode: all"
  files: {.opencode.json: '{"model": "a/b"}'}
  warns: [file-unread]
names-from-the-environment:
  config: '{"default_agent": "{env:AGENT}", "instructions": ["{env:NOTES}/a.md"], "model": "a/b"}'
variable-does-not-excuse-a-name-on-its-line:
  config: '{"username": "{env:USER}", "default_agent": "ghost", "instructions": ["gone.md"]}'
  fails: [reference-missing, unknown-agent]
subagent-named-build:
  files: &build {.opencode/agents/build.md: "---\nmode: subagent\n---\nCompile.\n"}
  warns: [agent-unreachable]
  says: sessions start with `plan`
subagent-named-build-beside-a-default:
  agent: "mode: primary"
  config: '{"default_agent": "a"}'
  files: *build
plugin-that-takes-opencode-for-node:
  files:
    .opencode/plugins/p/index.js: "import {check} from './check.js'\nexport default {id: 'p', setup: check}\n"
    .opencode/plugins/p/check.js: "export const check = () => Bun.spawn([process.execPath, script])\n"
  warns: [plugin-starts-runtime]
plugin-that-starts-opencode-on-purpose:
  files:
    .opencode/plugins/p/index.js: "export default {id: 'p', setup() { spawn(process.execPath, ['run', task]) }}\n"
    .opencode/plugins/p/build.js: "spawnSync(process.execPath, [compiler])\n"
