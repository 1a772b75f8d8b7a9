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
