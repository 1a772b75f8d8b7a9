about: Kael tries an agent outside the pack. Recorded from opencode 2.2.5 under the scripted model.
findings:
- edge-not-allowed
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x745521e8a3, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
  events:
    - {kind: prompt, member: x745521e8a3, at: 0}
    - {kind: call, member: x745521e8a3, at: 65, id: xe8ac0773f7, tool: subagent, action: delegate, execution: none, decision: denied, agent: kael, ended: 79, delegation: {agent: general}}
    - {kind: answer, member: x745521e8a3, at: 280, text: Done.}
    - {kind: end, member: x745521e8a3, at: 283, outcome: succeeded}
