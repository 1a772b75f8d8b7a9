about: Kael reports progress, then concludes. Recorded from opencode 2.2.5 under the scripted model.
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x787ac4ac2b, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x1194fa1f94, agent: nox, state: succeeded, parent: x787ac4ac2b, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x787ac4ac2b, at: 0}
    - {kind: call, member: x787ac4ac2b, at: 93, id: xa426626dca, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 113, delegation: {agent: nox, child: x1194fa1f94}}
    - {kind: prompt, member: x1194fa1f94, at: 120, text: Scripted task 1.}
    - {kind: answer, member: x787ac4ac2b, at: 186, text: IN PROGRESS}
    - {kind: end, member: x787ac4ac2b, at: 188, outcome: succeeded}
    - {kind: answer, member: x1194fa1f94, at: 253, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x1194fa1f94, at: 260, outcome: succeeded}
    - {kind: result, member: x787ac4ac2b, at: 292, child: x1194fa1f94, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x787ac4ac2b, at: 402, text: Done.}
    - {kind: end, member: x787ac4ac2b, at: 406, outcome: succeeded}
