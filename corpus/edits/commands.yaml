command-with-a-comment-first:
  about: Only the command gets its "generated" comment before the frontmatter.
  upstream: /maintain did not reach Aegis
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: '_markdown(command, source("maintain.md"))', new: '"<!-- generated -->\n" + _markdown(command, source("maintain.md"))'}

command-names-a-retired-agent:
  about: The command still routes to the role's old name.
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: "f\"agent: {core.of_kind('maintenance')[0].id}\"", new: '"agent: maintenance"'}

command-takes-over-the-root:
  about: The command runs in Kael's own session, and not in a child.
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: '"subagent: true"', new: '"subagent: false"'}
