sound-v2-agent:
  agent: |
    description: Checks the work
    mode: subagent
    model: openai/gpt-6-luna#high
    permissions:
      - {action: shell, resource: "*", effect: deny}
byte-order-mark:
  files: {.opencode/agents/a.md: {text: "---\nmode: subagent\n---\nCheck.\n", encoding: utf-8-sig}}
windows-line-ends:
  warns: [can-still-write]
  files: {.opencode/agents/a.md: "---\r\nmode: subagent\r\npermission:\r\n  edit: deny\r\n---\r\nCheck.\r\n"}
spaces-and-accents-in-the-path:
  files: {.opencode/agents/équipe un/ré viseur.md: "---\nmode: subagent\n---\nVérifie.\n"}
spaces-after-the-fences:
  files: {.opencode/agents/a.md: "--- \nmode: subagent\n--- \nCheck.\n"}
unquoted-colon:
  agent: "description: Use when: tests fail\nmode: subagent"
unquoted-colon-turns-a-one-line-list-into-text:
  agent: |
    description: Use when: tests fail
    permissions: [{action: edit, resource: "*", effect: deny}]
  fails: [agent-dropped:3]
  says: another line has an unquoted colon
lines-are-right-after-a-colon-repair:
  agent: "description: Use when: tests fail\nhidden: true\nmode: helper"
  fails: [agent-dropped:4]
unquoted-colon-below-the-top-level:
  agent: "description: d\nmetadata:\n  note: use when: late"
  fails: [agent-dropped:4]
yes-is-text:
  agent: "description: yes"
yes-is-not-a-flag:
  agent: "hidden: yes"
  fails: [agent-dropped:2]
tab-after-the-colon:
  agent: "description:\tChecks\nmode:\tsubagent"
flow-list-at-the-margin:
  warns: [can-still-write, can-still-write]
  agent: "permissions: [\n{action: edit, resource: '*', effect: deny}\n]"
anchors-and-merges:
  warns: [can-still-write]
  agent: |
    permissions:
      - &no {action: edit, resource: "*", effect: deny}
      - {<<: *no, action: shell}
folded-description:
  agent: "description: >-\n  Checks: the work,\n  twice\nmode: subagent"
uneven-indent:
  agent: "  description: d\n mode: subagent"
  fails: [agent-dropped:3]
key-indented-under-a-value:
  agent: " mode: subagent\n   hidden: true"
  fails: [agent-dropped:3]
unquoted-star:
  agent: "permission:\n  bash:\n    *: ask"
  fails: [agent-dropped:4]
  says: write "*" in quotes
unquoted-pattern-with-a-leading-star:
  agent: "permissions:\n  - {action: read, resource: *.pem, effect: deny}"
  fails: [agent-dropped:3]
repeated-key:
  agent: "mode: subagent\nmode: subagent"
  fails: [agent-dropped:3]
  says: appears twice
text-after-a-quote:
  agent: 'description: "Quick" checks'
  fails: [agent-dropped:2]
backslash-in-double-quotes:
  agent: 'description: "Reads C:\dev"'
  fails: [agent-dropped:2]
description-starts-with-a-bracket:
  agent: "description: [beta] Checks"
  fails: [agent-dropped:2]
empty-description:
  agent: "description:\nmode: subagent"
  fails: [agent-dropped:2]
description-cut-at-a-hash:
  agent: "description: Fixes bug #12 first"
  warns: [text-changed]
comment-after-a-description:
  agent: "description: Checks # shown in the menu"
no-closing-fence:
  files: {.opencode/agents/a.md: "---\nmode: subagent\nCheck the work.\n"}
  fails: [agent-dropped]
  says: no closing ---
no-closing-fence-and-a-body-that-parses:
  files: {.opencode/agents/a.md: "---\nmode: subagent\n# Check the work\n"}
  fails: [frontmatter-unread]
empty-file:
  files: {.opencode/agents/a.md: ""}
  fails: [agent-dropped]
empty-line-before-the-fence:
  files: {.opencode/agents/a.md: "\n---\nmode: subagent\n---\nCheck.\n"}
  fails: [frontmatter-unread:2]
  says: may do everything
long-comment-before-the-fence:
  files: {.opencode/agents/a.md: "<!--\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n-->\n---\nmode: subagent\n---\nCheck.\n"}
  fails: [frontmatter-unread:16]
title-before-the-fence:
  files: {.opencode/agents/a.md: "# Checker\n\n---\nmode: subagent\n---\nCheck.\n"}
  fails: [frontmatter-unread]
indented-fence:
  files: {.opencode/agents/a.md: " ---\nmode: subagent\n---\nCheck.\n"}
  fails: [frontmatter-unread]
four-dashes:
  files: {.opencode/agents/a.md: "----\nmode: subagent\n----\nCheck.\n"}
  fails: [frontmatter-unread]
no-opening-fence:
  files: {.opencode/agents/a.md: "mode: subagent\n---\nCheck.\n"}
  fails: [frontmatter-unread]
no-fences-at-all:
  files: {.opencode/agents/a.md: "description: Checks\nmode: subagent\n\nCheck.\n"}
  fails: [frontmatter-unread]
toml-frontmatter:
  files: {.opencode/agents/a.md: "+++\nmode = 'subagent'\n+++\nCheck.\n"}
  fails: [frontmatter-unread]
whole-file-in-a-code-fence:
  files: {.opencode/agents/a.md: "```markdown\n---\nmode: subagent\n---\nCheck.\n```\n"}
  fails: [frontmatter-unread]
second-frontmatter:
  files: {.opencode/agents/a.md: "---\ndescription: d\n---\n---\nmode: subagent\n---\nCheck.\n"}
  fails: [frontmatter-unread:4]
example-frontmatter-in-a-prompt:
  files: {.opencode/agents/a.md: "---\nmode: subagent\n---\nWrite agents like this:\n---\nmode: primary\n---\n"}
no-space-after-the-colon:
  agent: "mode:subagent"
  fails: [frontmatter-unread]
key-on-the-fence-line:
  files: {.opencode/agents/a.md: "--- description\nmode: subagent\n---\nCheck.\n"}
  fails: [agent-dropped:1]
utf-16:
  files: {.opencode/agents/a.md: {text: "---\nmode: subagent\n---\nCheck.\n", encoding: utf-16}}
  fails: [frontmatter-unread]
  says: UTF-16
latin-1:
  files: {.opencode/agents/a.md: {text: "---\nmode: subagent\n---\nVérifie.\n", encoding: latin-1}}
  warns: [text-changed]
old-mac-line-ends:
  files: {.opencode/agents/a.md: "---\rmode: subagent\r---\rCheck.\r"}
  fails: [frontmatter-unread]
  says: bare CR
readme-among-the-agents:
  files: {.opencode/agents/README.md: "These are our agents.\n"}
  warns: [frontmatter-unread]
upper-case-extension:
  agent: "mode: subagent"
  files: {.opencode/agents/b.MD: "---\nmode: subagent\n---\nCheck.\n"}
  fails: [file-unread]
no-extension:
  agent: "mode: subagent"
  files: {.opencode/agents/b: "---\nmode: subagent\n---\nCheck.\n"}
  fails: [file-unread]
subagents-folder:
  agent: "mode: subagent"
  files: {.opencode/subagents/b.md: "---\nmode: subagent\n---\nCheck.\n"}
  fails: [file-unread]
data-beside-the-agents:
  agent: "mode: subagent"
  files: {.opencode/agents/index.json: "{}", .opencode/agents/b.md.disabled: "---\nmode: all\n---\n"}
  warns: [file-unread]
unquoted-colon-after-a-fence-with-spaces:
  files: {.opencode/agents/a.md: "--- \ndescription: Use when: late\n---\nCheck.\n"}
  fails: [agent-dropped:2]
  says: spaces after the opening ---
no-break-space-after-a-colon:
  agent: "description:\_Checks\nmode: subagent"
  fails: [agent-dropped:3, setting-lost:2]
  says: this line has a no-break space
rule-indented-with-no-break-spaces:
  agent: "permission:\n  read: allow\n\_\_edit: deny"
  fails: [setting-lost:4]
  warns: [unknown-key]
pattern-indented-with-no-break-spaces:
  agent: "permission:\n  bash:\n    '*': allow\n  \_\_'rm *': deny"
  fails: [setting-lost:5]
no-break-space-in-prose-beside-another-fault:
  agent: "description: |\n  Note\_: checks\nmode: nope"
  fails: [agent-dropped:4]
no-break-spaces-in-prose:
  agent: "description: |\n  Note\_: checks\n  \_twice\nauthor: me"
  warns: [unknown-key]
