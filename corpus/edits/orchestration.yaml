no-route-to-talos:
  about: The routing table loses its row for security defects.
  upstream: A security defect was never routed to Talos
  render: true
  changes:
    - {file: core/policies/routing.md, old: "| A defect crosses a security boundary: authentication, authorisation, injection, secrets, isolation | Talos, always, even if you see the answer; not Argus |\n", new: ""}

talos-made-optional:
  about: The prompt leaves it to Kael whether a security defect goes to Talos.
  upstream: A security defect was never routed to Talos
  render: true
  changes:
    - {file: core/policies/routing.md, old: "Talos, always, even if you see the answer;", new: "Talos, if you need help;"}

route-to-a-retired-role:
  about: The routing table names Sorin, whom Thales replaced.
  render: true
  changes:
    - {file: core/policies/routing.md, old: "| The Diagnostic Gate is met | Thales |", new: "| The Diagnostic Gate is met | Sorin |"}

verdict-word-changed-in-one-place:
  about: Vera's prompt gets a verdict that the pack's rules do not know.
  render: true
  changes:
    - {file: core/roles/vera.md, old: CHANGES_REQUIRED, new: REQUEST_CHANGES}

limit-raised-in-core-only:
  about: Core allows six children, while the rules and the README still say four.
  render: true
  first: {profile: RUNTIME, suite: "codex_family::four_children_run_and_a_fifth_is_refused"}
  changes:
    - {file: core/roles.toml, old: "max_children = 4", new: "max_children = 6"}

completion-rule-switched-off:
  about: The completion rule is switched off to quieten a failure, and stays off.
  render: false
  first: {profile: FULL, suite: "traces"}
  changes:
    - {file: /olympus.yaml, old: "  completion: true\n", new: "  completion: false\n"}

trace-with-talos-skipped:
  about: A new trace has Kael answer a security defect alone.
  upstream: A security defect was never routed to Talos
  render: false
  first: {profile: FULL, suite: "traces"}
  changes:
    - file: /corpus/traces/routing/login-bypass.yaml
      new: |
        about: A login can be bypassed.
        rules: {route: [kael, talos]}
        events:
          - {by: kael, say: The token's signature is never checked.}

trace-with-a-duplicate-retry:
  about: After a lost tool output, Kael starts a second Nox while the first still runs.
  upstream: A missing tool output was taken for a failed child
  render: false
  first: {profile: FULL, suite: "traces"}
  changes:
    - {file: /corpus/traces/correlation/original-awaited.yaml, old: "  - {by: kael, say: IN PROGRESS}\n", new: "  - {by: kael, delegate: nox, task: Run the tests.}\n"}

trace-with-a-field-run-together:
  about: Aegis's STATUS follows straight on text that is not a declared prefix.
  upstream: A lost line break dropped a required result field
  render: false
  first: {profile: FULL, suite: "traces"}
  changes:
    - {file: /corpus/traces/handoff/lost-line-break.yaml, old: ACCEPTEDSTATUS, new: GRANTEDSTATUS, everywhere: true}
