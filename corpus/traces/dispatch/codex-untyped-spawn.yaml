about: A child is spawned with no role. Recorded from codex 0.177.4 under the scripted model.
findings:
- edge-not-allowed
- spawn-untyped
rules: {models: false}
family:
  runtime: codex
  members:
    - {id: x99c52e9fde, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x15da6161e5, agent: default, state: succeeded, parent: x99c52e9fde, model: gpt-6.1-sol, effort: high, entry: delegation}
  events:
    - {kind: prompt, member: x99c52e9fde, at: 0}
    - {kind: call, member: x99c52e9fde, at: 107, id: x8cb91520b2, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 175, delegation: {agent: default, child: x15da6161e5, typed: false}}
    - {kind: prompt, member: x15da6161e5, at: 337, text: Scripted task 1.}
    - {kind: call, member: x99c52e9fde, at: 362, id: xe192e0e990, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 458}
    - {kind: answer, member: x15da6161e5, at: 448, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x15da6161e5, at: 448, outcome: succeeded}
    - {kind: result, member: x99c52e9fde, at: 479, child: x15da6161e5, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x99c52e9fde, at: 549, text: Done.}
    - {kind: end, member: x99c52e9fde, at: 549, outcome: succeeded}
