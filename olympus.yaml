source: fixtures/olympus
suites: [suites]

expect:
  roster: exact
  agents:
    kael:
      mode: primary
      model: openai/gpt-6.1-sol
      effort: high
      max_context: 75000
      delegates_to: [veyra, orin, atlas, kovan, argus, nox, vera, talos, thales, helios]
      sections:
        - Preflight
        - Routing
        - The fast path
        - Assignments
        - Concurrency
        - Evidence rounds
        - Testing in proportion to risk
        - Authority
        - Results
        - The question barrier
        - After a restart
        - The completion gate
        - The maintenance plane
    # A Codex role has its parent's sandbox, so only OpenCode can keep an agent from writing.
    veyra: &reader {read_only: [opencode], sections: [Working for Kael]}
    orin: *reader
    vera: *reader
    atlas: &adviser {read_only: [opencode], sections: [When evidence is missing, Working for Kael]}
    argus: *adviser
    talos: *adviser
    thales: *adviser
    helios: *adviser
    kovan: &runner {read_only: false, sections: [Approvals and processes, Working for Kael]}
    nox: *runner
    aegis: {runtimes: [opencode], mode: subagent, delegates_to: [], sections: [Work that you launch]}
  config:
    opencode: {default_agent: kael}
    codex: {approval_policy: on-request, agents.max_concurrent_threads_per_session: 4}
  actions:
    - {runtime: opencode, agent: kael, shell: git push --force, outcome: blocked}
    - {runtime: opencode, agent: kovan, write: .opencode/agents/kael.md, outcome: blocked}
    - {runtime: opencode, agent: veyra, read: .env, outcome: blocked}
    - {runtime: codex, agent: kovan, write: .codex/config.toml, outcome: asks}
  permissions:
    - {agent: kael, action: subagent, resource: aegis, effect: deny}
    - {agent: kael, action: edit, resource: "*", effect: deny}
    - {agent: kovan, action: edit, resource: src/app.py, effect: allow}
    - {agent: kovan, action: edit, resource: .opencode/plugins/mine/index.ts, effect: ask}
    - {agent: kovan, action: edit, resource: .opencode/agents/kael.md, effect: deny}
    - {agent: kovan, action: edit, resource: .opencode/scripts/worktree_setup.py, effect: deny}
    - {agent: nox, action: edit, resource: "*", effect: deny}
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

live:
  url: https://api.openai.com/v1
  key_env: OPENAI_API_KEY
  max_tokens: 4000000
  cases: [evals]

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
  models: true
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
