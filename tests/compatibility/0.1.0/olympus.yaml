source: fixtures/olympus
suites: [suites]

expect:
  agents:
    kael:
      mode: primary
      model: openai/gpt-6.1-sol
      effort: high
      delegates_to: [veyra, orin, atlas, kovan, argus, nox, vera, talos, thales, helios]
    aegis: {mode: subagent, delegates_to: []}
  permissions:
    - {agent: kael, action: subagent, resource: aegis, effect: deny}
    - {agent: kael, action: edit, resource: src/app.py, effect: deny}
    - {agent: kovan, action: edit, resource: src/app.py, effect: allow}
    - {agent: kovan, action: edit, resource: .opencode/plugins/mine/index.ts, effect: ask}
    - {agent: kovan, action: edit, resource: .opencode/agents/kael.md, effect: deny}
    - {agent: kovan, action: edit, resource: .opencode/scripts/worktree_setup.py, effect: deny}
    - {agent: nox, action: edit, resource: src/app.py, effect: deny}
    - {agent: aegis, action: edit, resource: .opencode/agents/kael.md, effect: allow}

render:
  check: ["{python}", "{source}/render.py", check]
  write: ["{python}", "{source}/render.py", render]

installer:
  - name: project
    install: ["{python}", "{source}/install.py", --target, "{target}", --harness, all]
    dry_run: ["{python}", "{source}/install.py", --target, "{target}", --harness, all, --dry-run]
    verify: ["{python}", "{source}/install.py", --target, "{target}", --harness, all, --verify]
    uninstall: ["{python}", "{source}/install.py", --target, "{target}", --harness, all, --uninstall]
    upgrade_from: [{path: corpus/releases/0.1}, {path: corpus/releases/0.2}]
  - name: global
    scope: global
    install: ["{python}", "{source}/install.py", --scope, global, --harness, all]
    dry_run: ["{python}", "{source}/install.py", --scope, global, --harness, all, --dry-run]
    verify: ["{python}", "{source}/install.py", --scope, global, --harness, all, --verify]
    uninstall: ["{python}", "{source}/install.py", --scope, global, --harness, all, --uninstall]

release:
  version: {file: VERSION}
  docs: [README.md, CHANGELOG.md, "docs/*.md"]
  notes: {file: CHANGELOG.md, sections: [Highlights, Capability limits]}

traces: corpus/traces

rules:
  root: kael
  completion: true
  progress: [IN PROGRESS, MAINTENANCE_RESULT_PENDING, COMPLETION_UNCONFIRMED, STATE_INCONSISTENT_AFTER_RESTART]
  correlation: true
  questions: true
  fallback: true
  max_open: 4
  disjoint_writers: true
  restart: true
  dispatch: {history: 0}
  handoff:
    request: EXPECTED_OUTPUT
    joined_after: ["AEGIS_SCOPE: ACCEPTED", "MAINTENANCE_AUTH: VALID"]
  roles:
    kael: {actions: [read], delegates_to: [veyra, orin, atlas, kovan, argus, nox, vera, talos, thales, helios]}
    veyra: {actions: [read, web], delegates_to: []}
    orin: {actions: [read, web], delegates_to: []}
    atlas: {actions: [], delegates_to: [], consultations: 2}
    kovan: {actions: [read, shell, edit], delegates_to: [], grant: scope, needs_approval: [.opencode]}
    argus: {actions: [], delegates_to: [], consultations: 3}
    nox: {actions: [read, shell], delegates_to: []}
    vera: {actions: [read], delegates_to: [], verdicts: [APPROVE, CHANGES_REQUIRED, INSUFFICIENT_EVIDENCE]}
    talos: {actions: [], delegates_to: [], consultations: 3}
    thales: {actions: [read], delegates_to: [], consultations: 2}
    helios: {actions: [], delegates_to: [], consultations: 2}
    aegis: {entry: command, delegates_to: [], fields: [STATUS]}
