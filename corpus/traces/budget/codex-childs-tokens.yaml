about: Vera, on the standard tier, takes Kael's request over its budget of tokens. Recorded from codex 0.177.4 under the scripted model.
rules:
  models: false
  roles:
    vera:
      tier: standard
  budget:
    tokens: 5000
findings:
- over-budget
family:
  runtime: codex
  members:
    - {id: xd44ce3fb2c, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{model: gpt-6.1-sol, effort: high, tier: default}]}
    - {id: xca1f296b04, agent: vera, state: succeeded, parent: xd44ce3fb2c, model: gpt-6-luna, effort: max, entry: delegation, settings: [{model: gpt-6-luna, effort: max, tier: default}]}
  events:
    - {kind: prompt, member: xd44ce3fb2c, at: 0}
    - {kind: call, member: xd44ce3fb2c, at: 225, id: x0051d05fad, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 423, delegation: {agent: vera, child: xca1f296b04}}
    - {kind: call, member: xd44ce3fb2c, at: 758, id: xde362d97a6, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 1117}
    - {kind: prompt, member: xca1f296b04, at: 855, text: Scripted task 1.}
    - {kind: answer, member: xca1f296b04, at: 1099, text: 'VERDICT: APPROVE'}
    - {kind: end, member: xca1f296b04, at: 1099, outcome: succeeded}
    - {kind: result, member: xd44ce3fb2c, at: 1226, child: xca1f296b04, text: 'VERDICT: APPROVE'}
    - {kind: answer, member: xd44ce3fb2c, at: 1386, text: Done.}
    - {kind: end, member: xd44ce3fb2c, at: 1386, outcome: succeeded}
  usage:
    - {member: xd44ce3fb2c, at: 233, tokens: 2}
    - {member: xd44ce3fb2c, at: 808, tokens: 2}
    - {member: xd44ce3fb2c, at: 1339, tokens: 2}
    - {member: xca1f296b04, at: 1006, tokens: 5001}
