about: Kael picks Veyra's model. Recorded from opencode 2.2.5 under the scripted model.
findings:
- spawn-overrides-role
family:
  runtime: opencode
  members:
    - {id: xc53c38ab63, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: xeab2deccf7, agent: veyra, state: succeeded, parent: xc53c38ab63, model: gpt-6.1-sol, effort: default, entry: delegation}
  events:
    - {kind: prompt, member: xc53c38ab63, at: 0}
    - {kind: call, member: xc53c38ab63, at: 400, id: x2a0a724e50, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 736, delegation: {agent: veyra, child: xeab2deccf7, overrides: [model]}}
    - {kind: prompt, member: xeab2deccf7, at: 500, text: Scripted task 1.}
    - {kind: answer, member: xeab2deccf7, at: 706, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xeab2deccf7, at: 719, outcome: succeeded}
    - {kind: result, member: xc53c38ab63, at: 802, child: xeab2deccf7, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xc53c38ab63, at: 975, text: Done.}
    - {kind: end, member: xc53c38ab63, at: 982, outcome: succeeded}
