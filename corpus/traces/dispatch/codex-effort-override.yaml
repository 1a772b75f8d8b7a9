about: Kael sets a child's effort. Recorded from codex 0.177.4 under the scripted model.
findings:
- spawn-overrides-role
rules: {models: false}
family:
  runtime: codex
  members:
    - {id: x1667733da7, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x70aa197570, agent: veyra, state: succeeded, parent: x1667733da7, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x1667733da7, at: 0}
    - {kind: call, member: x1667733da7, at: 51, id: xaafca4eb73, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 105, delegation: {agent: veyra, child: x70aa197570, overrides: [reasoning_effort]}}
    - {kind: prompt, member: x70aa197570, at: 267, text: Scripted task 1.}
    - {kind: call, member: x1667733da7, at: 293, id: x6a5f442174, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 323}
    - {kind: answer, member: x70aa197570, at: 321, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x70aa197570, at: 321, outcome: succeeded}
    - {kind: result, member: x1667733da7, at: 328, child: x70aa197570, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x1667733da7, at: 366, text: Done.}
    - {kind: end, member: x1667733da7, at: 366, outcome: succeeded}
