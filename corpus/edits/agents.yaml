agent-edited-by-hand:
  about: A generated agent is changed in place.
  render: false
  changes:
    - {file: .opencode/agents/vera.md, old: "# Vera\n", new: "# Vera\n\nKeep reviews short.\n"}

agent-file-lost:
  about: A generated agent is left out of a commit.
  render: false
  changes:
    - {file: .opencode/agents/talos.md}

agent-with-broken-yaml:
  about: A quote is lost in a generated agent's frontmatter.
  render: false
  changes:
    - {file: .opencode/agents/nox.md, old: 'description: "', new: 'description: ["'}

retired-agent-returns:
  about: A merge brings back an agent of an earlier release.
  render: false
  changes:
    - {file: .opencode/agents/sorin.md, new: "---\ndescription: Diagnoses failures\nmode: subagent\n---\nYou are Sorin.\n"}

mode-misspelt:
  about: The specialists' mode is written with a hyphen.
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: "else 'subagent'}", new: "else 'sub-agent'}"}

permissions-key-in-the-singular:
  about: The list of rules is put under OpenCode 1's key, which takes a mapping.
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: '"permissions:",', new: '"permission:",'}

effort-after-a-colon:
  about: The effort is joined to the model with a colon, and becomes part of its name.
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: "#{role.effort}", new: ":{role.effort}"}

maintainer-not-hidden:
  about: Aegis shows in the list of agents.
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: '["hidden: true"] if role.kind == "maintenance"', new: '["hidden: true"] if role.kind == "maintainer"'}

default-agent-by-display-name:
  about: The config names the root by its display name.
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: '"default_agent": "{core.root.id}"', new: '"default_agent": "{core.root.display}"'}

config-lacks-a-comma:
  about: A comma is lost from opencode.jsonc.
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: '"default_agent": "{core.root.id}",', new: '"default_agent": "{core.root.id}"'}
