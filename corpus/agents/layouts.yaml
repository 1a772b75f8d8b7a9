global-folder-read-as-a-project:
  config: '{"model": "a/b"}'
  files: {agent/a.md: &agent "---\nmode: subagent\n---\nCheck.\n"}
  fails: [layout-unread]
  says: "`layout: opencode-home`"
global-folder:
  config: '{"agents": {"b": {"system": "{file:~/.config/opencode/prompts/b.txt}"}}}'
  files: {agent/a.md: *agent, prompts/b.txt: "Check.\n"}
  olympus: {layout: opencode-home}
relative-instructions-in-a-global-config:
  config: '{"instructions": ["style.md"]}'
  files: {style.md: "Be brief.\n"}
  olympus: {layout: opencode-home}
  fails: [reference-missing]
  says: Write ~/.config/opencode/style.md
global-config-names-a-file-of-the-users-project:
  config: '{"instructions": ["CONTRIBUTING.md"]}'
  olympus: {layout: opencode-home}
  warns: [reference-missing]
global-config-under-its-old-name:
  files: {config.json: '{"permission": {"edit": "deny"}}', agent/a.md: *agent}
  olympus: {layout: opencode-home}
  fails: [file-unread]
sources-beside-what-is-rendered-from-them:
  config: '{"model": "a/b"}'
  files: {agents/a.md: *agent, .opencode/agents/a.md: *agent}
codex-home-read-as-a-project:
  files:
    config.toml: "model = \"gpt-6-luna\"\n"
    agents/a.toml: &role "name = \"a\"\ndescription = \"Checks\"\ndeveloper_instructions = \"Check.\"\n"
  fails: [layout-unread]
  says: "`layout: codex-home`"
codex-home:
  files: {agents/a.toml: *role}
  olympus: {layout: codex-home}
pack-in-a-subfolder-beside-a-stray-one:
  files: {pack/.opencode/agents/a.md: *agent, .opencode/agents/broken.md: ""}
  olympus: {root: pack}
mapped-roles:
  files: {roles/core/a.toml: *role}
  olympus: {files: {"roles/*/*.toml": .codex/agents}}
two-files-mapped-to-one-place:
  files: {x/one/a.md: *agent, x/two/a.md: *agent}
  olympus: {files: {"x/*/*.md": .opencode/agents}}
  fails: [files-entry]
glob-that-matches-nothing:
  agent: "mode: all"
  olympus: {files: {"roles/*.toml": .codex/agents}}
  fails: [files-entry]
files-mapped-to-where-nothing-reads-them:
  agent: "mode: all"
  files: {roles/b.toml: *role}
  olympus: {files: {"roles/*.toml": .codex/agent}}
  fails: [files-entry]
config-with-nothing-in-it:
  config: '{"$schema": "https://opencode.ai/config.json"}'
  files: {AGENTS.md: "Be brief.\n"}
  fails: [nothing-loads]
folder-with-nothing-that-loads:
  files: {.opencode/notes.txt: "Soon.\n"}
  fails: [nothing-loads]
link-to-its-own-folder:
  agent: "mode: all"
  files: {.opencode/agents/loop: {link: .}}
  fails: [file-refused]
link-to-the-project:
  agent: "mode: all"
  files: {.opencode/agents/loop: {link: ../..}}
  fails: [file-refused]
link-to-itself:
  agent: "mode: all"
  files: {.opencode/agents/b.md: {link: b.md}}
  fails: [link-dangling]
link-to-nothing:
  agent: "mode: all"
  files: {.opencode/agents/b.md: {link: gone.md}}
  fails: [link-dangling]
  says: this symlink to gone.md leads nowhere, so the runtime skips it without a word and loads the rest
links-to-no-command-role-or-skill:
  agent: "mode: all"
  files: {.opencode/commands/c.md: {link: gone}, .codex/agents/r.toml: {link: gone}, .agents/skills/s: {link: gone}}
  fails: [link-dangling, link-dangling, link-dangling]
link-to-a-skill-on-its-authors-machine:
  files: {agent/a.md: *agent, skills/s: {link: ../../../.agents/skills/gone}}
  olympus: {layout: opencode-home}
  fails: [link-dangling]
  says: "It points out of the repository: commit a copy"
nothing-but-a-link-to-nothing:
  files: {.opencode: {link: gone}}
  fails: [link-dangling]
link-to-nothing-above-the-skills:
  agent: "mode: all"
  files: {.agents: {link: gone}}
  fails: [link-dangling]
links-to-nothing-that-nothing-reads:
  agent: "mode: all"
  files: {.opencode/result: {link: gone}, ".opencode/agents/.#a.md": {link: me@host.4711}}
  warns: [link-dangling, link-dangling]
link-to-nothing-among-the-instructions:
  config: '{"instructions": [".opencode/style/*.md"]}'
  files: {.opencode/style/a.md: "Be brief.\n", .opencode/style/b.md: {link: gone.md}}
  fails: [link-dangling]
link-to-what-the-build-makes:
  agent: "mode: all"
  files: {.opencode/plugins/p.js: {link: ../../dist/p.js}}
  olympus: {prepare: [make]}
  warns: [link-dangling]
  says: unless `prepare` makes that
linked-agent:
  files: {shared/a.md: *agent, .opencode/agents/a.md: {link: ../../shared/a.md}}
alias-bomb:
  agent: |
    a: &a [x, x, x, x, x, x, x, x, x, x]
    b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
    c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
    d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
    e: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
    f: &f [*e, *e, *e, *e, *e, *e, *e, *e, *e, *e]
    g: &g [*f, *f, *f, *f, *f, *f, *f, *f, *f, *f]
  fails: [file-refused]
  says: with aliases expanded
