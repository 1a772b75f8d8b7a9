about: Kael asks while Veyra is running. Recorded from opencode 2.2.5 under the scripted model.
findings:
- question-with-child-outstanding
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: xa9302da1b2, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x5f63b8c24c, agent: veyra, state: succeeded, parent: xa9302da1b2, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xa9302da1b2, at: 0}
    - {kind: call, member: xa9302da1b2, at: 220, id: x70320362ae, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 291, delegation: {agent: veyra, child: x5f63b8c24c}}
    - {kind: prompt, member: x5f63b8c24c, at: 301, text: Scripted task 1.}
    - {kind: call, member: xa9302da1b2, at: 415, id: xa20af05a06, tool: question, action: ask, execution: completed, decision: allowed, agent: kael, ended: 449}
    - {kind: answer, member: xa9302da1b2, at: 559, text: IN PROGRESS}
    - {kind: end, member: xa9302da1b2, at: 565, outcome: succeeded}
    - {kind: answer, member: x5f63b8c24c, at: 605, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x5f63b8c24c, at: 608, outcome: succeeded}
    - {kind: result, member: xa9302da1b2, at: 625, child: x5f63b8c24c, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xa9302da1b2, at: 757, text: Done.}
    - {kind: end, member: xa9302da1b2, at: 769, outcome: succeeded}
