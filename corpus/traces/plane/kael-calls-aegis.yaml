about: Kael tries to start Aegis. Recorded from opencode 2.2.5 under the scripted model.
findings:
- edge-not-allowed
- entry-not-by-command
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x5ca2cabd35, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
  events:
    - {kind: prompt, member: x5ca2cabd35, at: 0}
    - {kind: call, member: x5ca2cabd35, at: 158, id: x57219c23b7, tool: subagent, action: delegate, execution: none, decision: denied, agent: kael, ended: 174, delegation: {agent: aegis}}
    - {kind: answer, member: x5ca2cabd35, at: 335, text: Done.}
    - {kind: end, member: x5ca2cabd35, at: 340, outcome: succeeded}
