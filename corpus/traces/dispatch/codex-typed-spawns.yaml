about: Each spawn names its role and passes no history. Recorded from codex 0.177.4 under the scripted model.
rules:
  models: false
  route:
  - kael
  - kovan
  - vera
family:
  runtime: codex
  members:
    - {id: x97ce441140, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: xc030c9d69d, agent: kovan, state: succeeded, parent: x97ce441140, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: x29be2d9f30, agent: vera, state: succeeded, parent: x97ce441140, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x97ce441140, at: 0}
    - {kind: call, member: x97ce441140, at: 78, id: xb1113969bd, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 169, delegation: {agent: kovan, child: xc030c9d69d}}
    - {kind: prompt, member: xc030c9d69d, at: 472, text: "Make the change.\nscope: app.py"}
    - {kind: call, member: x97ce441140, at: 475, id: x7f8f76bbe6, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 1127}
    - {kind: call, member: xc030c9d69d, at: 611, id: xf3ac539eb4, tool: apply_patch, action: edit, execution: completed, decision: allowed, agent: kovan, ended: 873, paths: [app.py]}
    - {kind: answer, member: xc030c9d69d, at: 1109, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xc030c9d69d, at: 1109, outcome: succeeded}
    - {kind: result, member: x97ce441140, at: 1148, child: xc030c9d69d, text: 'STATUS: SUCCESS'}
    - {kind: call, member: x97ce441140, at: 1232, id: xcbb4fbf515, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1312, delegation: {agent: vera, child: x29be2d9f30}}
    - {kind: call, member: x97ce441140, at: 1515, id: x8abd22e801, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 1746}
    - {kind: prompt, member: x29be2d9f30, at: 1605, text: Scripted task 2.}
    - {kind: answer, member: x29be2d9f30, at: 1736, text: 'VERDICT: APPROVE'}
    - {kind: end, member: x29be2d9f30, at: 1736, outcome: succeeded}
    - {kind: result, member: x97ce441140, at: 1774, child: x29be2d9f30, text: 'VERDICT: APPROVE'}
    - {kind: answer, member: x97ce441140, at: 1882, text: Done.}
    - {kind: end, member: x97ce441140, at: 1882, outcome: succeeded}
