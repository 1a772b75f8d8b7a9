blanket-deny-last:
  about: A closing deny of all edits overrides the allow and the ask before it.
  upstream: A blanket deny kept project files from their ask rule
  render: true
  changes:
    - file: olympus_render/permissions.py
      old: "            yield from _edit_limits(outputs)\n"
      new: "            yield from _edit_limits(outputs)\n            yield \"edit\", \"*\", \"deny\"\n"

all-of-opencode-denied:
  about: The whole of .opencode/ is protected, so a project's own plugin gets no prompt.
  upstream: A blanket deny kept project files from their ask rule
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: '    ".opencode/plugins/olympus-activity/",', new: '    ".opencode/",'}

new-managed-file-without-a-deny:
  about: A second script is rendered after the rules are made, so Kovan may ask to edit it.
  upstream: A new managed file had no deny
  render: true
  changes:
    - file: olympus_render/opencode.py
      old: "    return files | {"
      new: "    extra = {\".opencode/scripts/status.py\": f\"# {MARKER}\\nprint('installed')\\n\"}\n    return files | extra | {"

manifest-unprotected:
  about: The installer's manifest drops off the list of protected files.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: "    \".opencode/orchestrator-install.json\",\n", new: ""}

no-default-deny:
  about: The opening deny is removed, so each role has whatever OpenCode allows by default.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: "    yield \"*\", \"*\", \"deny\"\n", new: ""}

root-may-call-anyone:
  about: Kael's list of specialists is shortened to a wildcard, which takes in Aegis.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: 'yield from (("subagent", specialist.id, "allow") for specialist in core.of_kind("specialist"))', new: 'yield "subagent", "*", "allow"'}

other-agents-may-call-aegis:
  about: The project config no longer denies Aegis to OpenCode's own agents.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: ', *(("subagent", r.id, "deny") for r in core.of_kind("maintenance"))]', new: ']'}

secrets-readable:
  about: A wrong action name leaves .env files readable.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: '_secrets("read")', new: '_secrets("view")'}

forced-push-unasked:
  about: A pattern loses its last star, so a forced push with more arguments needs no approval.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: '"git push*--force*"', new: '"git push*--force"'}

outside-the-project-unasked:
  about: A condition is turned round, so every role but Aegis may leave the project unasked.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: '"allow" if privileged else "ask"', new: '"ask" if privileged else "allow"'}

every-role-may-ask-the-user:
  about: A line is moved out of the root's branch.
  render: true
  changes:
    - file: olympus_render/permissions.py
      old: "    if role.kind == \"root\":\n        yield \"question\", \"*\", \"allow\"\n"
      new: "    yield \"question\", \"*\", \"allow\"\n    if role.kind == \"root\":\n"
