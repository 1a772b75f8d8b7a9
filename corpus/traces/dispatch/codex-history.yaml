about: A child inherits Kael's turns. Recorded from codex 0.177.4 under the scripted model.
findings:
- spawn-history-unbounded
rules: {models: false}
family:
  runtime: codex
  members:
    - {id: xc97f4c2e3a, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x795da2364a, agent: veyra, state: succeeded, parent: xc97f4c2e3a, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xc97f4c2e3a, at: 0}
    - {kind: call, member: xc97f4c2e3a, at: 158, id: x9b9a0f50c0, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 325, delegation: {agent: veyra, child: x795da2364a, history: 2}}
    - {kind: prompt, member: x795da2364a, at: 482, text: Scripted task 1.}
    - {kind: call, member: xc97f4c2e3a, at: 491, id: x00869ecac8, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 595}
    - {kind: answer, member: x795da2364a, at: 580, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x795da2364a, at: 580, outcome: succeeded}
    - {kind: result, member: xc97f4c2e3a, at: 617, child: x795da2364a, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xc97f4c2e3a, at: 721, text: Done.}
    - {kind: end, member: xc97f4c2e3a, at: 721, outcome: succeeded}
