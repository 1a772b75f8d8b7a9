# What prompts, commands and skills name, and files that nothing names.
command-names-a-missing-file:
  files:
    .opencode/commands/ship.md: "Ship $ARGUMENTS.\nKeep to @.opencode/guides/release.md.\n"
    .opencode/guides/README.md: "Guides.\n"
  warns: [text-reference-missing]
  says: .opencode/guides/release.md
command-names-a-file-that-is-there:
  files:
    .opencode/commands/ship.md: "Keep to @.opencode/guides/release.md.\n"
    .opencode/guides/release.md: "Then read checklist.md.\n"
    .opencode/guides/checklist.md: "Tag it.\n"
global-path-in-a-project-pack:
  files:
    .opencode/commands/ship.md: "Read ~/.config/opencode/guides/a.md and $HOME/.config/opencode/guides/b.md\n"
    .opencode/guides/a.md: "A.\n"
  warns: [text-reference-missing]
  says: guides/b.md
paths-of-the-users-project:
  files: {.opencode/commands/ship.md: "Read @src/main.py, docs/plan.md and .opencode/plans/today.md\n"}
files-that-the-model-makes-or-may-lack:
  files:
    .opencode/commands/ship.md: |
      Read .opencode/notes/a.md. Save the result to .opencode/notes/b.md.
      Read .opencode/notes/c.md if it exists, and .opencode/notes/{topic}.md.
      ```
      .opencode/notes/d.md
      ```
    .opencode/notes/a.md: "A.\n"
files-that-a-lead-in-or-the-sentence-disowns:
  files:
    .opencode/commands/ship.md: |
      **Examples:**
      - a report: .opencode/notes/b.md
      - a plan: .opencode/notes/c.md

      Then create:

      File: .opencode/notes/d.md

      The original has .opencode/notes/e.md, which is not included here.
    .opencode/notes/README.md: "Notes.\n"
linked-example-and-what-follows-the-examples:
  files:
    .opencode/skills/lint/SKILL.md: "---\ndescription: Lints\n---\nExamples:\n- [short](short.md)\n\nRead:\n- scripts/a.py\n"
    .opencode/skills/lint/scripts/check.py: ""
  warns: [text-reference-missing, text-reference-missing]
shell-part-runs-a-missing-script:
  files: {.opencode/commands/ship.md: "The state: !`sh .opencode/bin/state.sh`\n"}
  warns: [text-reference-missing]
skill-names-a-missing-script:
  files:
    .opencode/skills/lint/SKILL.md: "---\ndescription: Lints\n---\n```sh\npython scripts/fix.py\n```\nSee [rules](rules.md).\n"
    .opencode/skills/lint/scripts/check.py: ""
  warns: [text-reference-missing, text-reference-missing]
skill-names-a-script-of-the-project:
  files: {.opencode/skills/lint/SKILL.md: "---\ndescription: Lints\n---\nRun scripts/lint.sh.\n"}
prompt-names-a-missing-skill-and-agent:
  files: {.opencode/agents/a.md: "---\nmode: all\n---\nLoad the `triage` skill.\nDelegate to @checker, or ask @explore.\n"}
  warns: [text-reference-missing, text-reference-missing]
plugin-may-register-the-agent:
  files:
    .opencode/agents/a.md: "---\nmode: all\n---\nDelegate to @checker.\n"
    .opencode/plugins/p.js: "export default {id: 'p', setup() {}}\n"
codex-role-names-a-missing-skill:
  files: {.codex/agents/r.toml: "name = 'r'\ndescription = 'd'\ndeveloper_instructions = 'Use $deep-review first.'\n"}
  warns: [text-reference-missing]
placeholder-in-braces:
  files: {.opencode/commands/fix.md: "Fix issue {{args}}.\n"}
  warns: [placeholder-unfilled]
blank-for-the-model-beside-a-real-placeholder:
  files: {.opencode/commands/fix.md: "Fix $1, and answer: fixed {input}.\n"}
arguments-in-an-agent:
  files: {.opencode/agents/a.md: "---\nmode: all\n---\nReview $ARGUMENTS.\n"}
  warns: [placeholder-unfilled]
arguments-in-a-codex-skill:
  files: {.codex/skills/s/SKILL.md: "---\ndescription: d\n---\nReview $ARGUMENTS.\n"}
  warns: [placeholder-unfilled]
config-variable-in-markdown:
  files: {.opencode/agents/a.md: "---\nmode: all\n---\n{env:STYLE}\n"}
  warns: [placeholder-unfilled]
awk-field-in-a-command:
  files: {.opencode/commands/who.md: "Authors: !`git shortlog -s | awk '{print $2}'`\n"}
  warns: [text-changed]
price-in-a-command:
  files: {.opencode/commands/buy.md: "Spend at most $50 on $1.\n"}
  warns: [text-changed]
inline-code-that-opens-a-shell-part:
  files: {.opencode/commands/log.md: "Replace `println!` with `tracing`.\n"}
  warns: [text-changed]
shell-part-with-the-bang-inside:
  files: {.opencode/commands/log.md: "Sum these up.\n\n- Commits: `!git log -5`\n"}
  warns: [placeholder-unfilled]
  says: "Write !`git log -5`"
inline-code-that-starts-with-a-bang:
  files:
    .opencode/commands/log.md: "Tell the user to type `!gh auth login`\n\n- `!important`\n- Test: `!done && ready`\n"
folder-that-nothing-names:
  agent: "mode: all"
  files: {.opencode/rules/a.md: "A.\n", .opencode/rules/b.md: "B.\n", .opencode/README.md: "For people.\n"}
  warns: [file-unread]
  says: 1 more in rules/
folder-that-a-prompt-names:
  files: {.opencode/commands/go.md: "Follow all in .opencode/rules/.\n", .opencode/rules/a.md: "A.\n"}
files-that-a-plugin-reads:
  files:
    .opencode/plugins/p.ts: "import {f} from '../lib/f.js'\nexport default {id: join(dir, 'data'), setup() {}}\n"
    .opencode/lib/f.ts: "export const f = 1\n"
    .opencode/data/a.md: "A.\n"
    .opencode/themes/dark.json: "{}"
tool-without-the-library:
  agent: "mode: all"
  files: &tool {.opencode/tools/sum.js: "export default {\n  description: 'Adds',\n  execute: async () => '2',\n}\n"}
  fails: [file-unread]
tool-for-line-1:
  files: *tool
  olympus: {runtimes: {opencode: 1}}
terminal-settings-in-a-project:
  agent: "mode: all"
  files: {.opencode/tui.json: "{}", .opencode/cli.json: "{}"}
  warns: [file-unread, file-unread]
terminal-settings-for-line-1:
  agent: "mode: all"
  files: {.opencode/tui.json: "{}"}
  olympus: {runtimes: {opencode: 1}}
instructions-in-the-config-folder:
  agent: "mode: all"
  files: {.opencode/AGENTS.md: "Be brief.\n"}
  warns: [file-unread]
broken-cli-json:
  files: {cli.json: "{\n\"mouse\": yes}", opencode.json: '{"model": "a/b"}'}
  olympus: {layout: opencode-home}
  fails: [config-dropped:2]
cli-json-names-a-missing-plugin:
  files: {cli.json: '{"plugins": ["./panel", "-x"]}', opencode.json: '{"model": "a/b"}'}
  olympus: {layout: opencode-home}
  fails: [reference-missing]
codex-prompts:
  files: {.codex/config.toml: "model_verbosity = 'low'\n", .codex/prompts/plan.md: "Plan it.\n"}
  warns: [codex-file-unread]
codex-prompt-that-the-config-names:
  files: {.codex/config.toml: "model_instructions_file = 'prompts/base.md'\n", .codex/prompts/base.md: "Be brief.\n"}
tool-that-a-plugin-imports:
  files:
    <<: *tool
    .opencode/plugins/p.js: "import sum from '../tools/sum.js'\nexport default {id: 'p', setup() {}}\n"
terminal-settings-for-both-lines:
  files: {cli.json: "{}", tui.json: "{}", opencode.json: '{"model": "a/b"}'}
  olympus: {layout: opencode-home, runtimes: {opencode: [1, 2]}}
export-in-a-comment:
  agent: "mode: all"
  files: {.opencode/plugins/p.js: "/* export default {} */\n// module.exports\nexport const P = async () => ({})\n"}
  fails: [plugin-dropped]
comment-marks-in-strings:
  files: {.opencode/plugins/p.js: "const a = ['/*', /[ /*]/, `\n /* `]; const u = 'a://b'; export default {id: 'p', setup() {}} /* */\n"}
skill-policy-outside-its-table:
  files:
    .codex/skills/s/SKILL.md: &skill "---\ndescription: d\n---\nDo it.\n"
    .codex/skills/s/agents/openai.yaml: "interface:\n  allow_implicit_invocation: false\n"
  fails: [codex-setting-lost:2]
skill-policy-in-quotes:
  files: {.codex/skills/s/SKILL.md: *skill, .codex/skills/s/agents/openai.yaml: "policy: {allow_implicit_invocation: 'false'}"}
  fails: [codex-setting-lost]
skill-policy-that-is-not-yaml:
  files: {.codex/skills/s/SKILL.md: *skill, .codex/skills/s/agents/openai.yaml: "interface:\n  display_name: a: b\n"}
  fails: [codex-setting-lost:2]
skill-policy-with-a-byte-order-mark:
  files:
    .codex/skills/s/SKILL.md: *skill
    .codex/skills/s/agents/openai.yaml: {text: "interface: {}\npolicy: {}\n", encoding: utf-8-sig}
  fails: [codex-setting-lost]
  says: byte order mark
prompt-from-the-agents-own-file:
  agent: "mode: subagent"
  config: '{"agent": {"a": {"prompt": "{file:./.opencode/agents/a.md}"}}}'
command-declared-twice-alike:
  files: {.opencode/commands/go.md: "---\ndescription: Goes\n---\nDo it\n"}
  config: '{"command": {"go": {"template": "{file:.opencode/commands/go.md}"}}}'
agent-alike-in-both-json-forms:
  config: '{"agent": {"a": {"mode": "all", "prompt": "Check."}}, "agents": {"a": {"mode": "all", "system": "Check."}}}'
