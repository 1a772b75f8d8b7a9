about: Veyra tries to ask the user. Recorded from opencode 2.2.5 under the scripted model.
findings:
- child-asked-user
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x70c697b8dd, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x10e76668fa, agent: veyra, state: succeeded, parent: x70c697b8dd, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x70c697b8dd, at: 0}
    - {kind: call, member: x70c697b8dd, at: 123, id: xe6118d336c, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 359, delegation: {agent: veyra, child: x10e76668fa}}
    - {kind: prompt, member: x10e76668fa, at: 170, text: Scripted task 1.}
    - {kind: call, member: x10e76668fa, at: 282, id: x56c5e96ad3, tool: question, action: ask, execution: none, agent: veyra, ended: 288}
    - {kind: answer, member: x10e76668fa, at: 351, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x10e76668fa, at: 353, outcome: succeeded}
    - {kind: result, member: x70c697b8dd, at: 380, child: x10e76668fa, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x70c697b8dd, at: 458, text: Done.}
    - {kind: end, member: x70c697b8dd, at: 468, outcome: succeeded}
