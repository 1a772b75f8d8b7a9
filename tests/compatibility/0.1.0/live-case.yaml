live:
  by: sample
  'on': '2027-01-02'
  files:
    .opencode/agents/a.md: 24cbd825302ac8f4
kept: []
family:
  runtime: opencode
  members:
    - {id: x91db995d7a, agent: lead, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x3fef9257bb, agent: worker, state: succeeded, parent: x91db995d7a, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xa0538f7207, agent: worker, state: failed, parent: x91db995d7a, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x91db995d7a, at: 0}
    - {kind: call, member: x91db995d7a, at: 54, id: xc567270086, tool: subagent, action: delegate, execution: completed, agent: lead, ended: 508, delegation: {agent: worker, child: x3fef9257bb}}
    - {kind: prompt, member: x3fef9257bb, at: 79, text: ''}
    - {kind: call, member: x3fef9257bb, at: 115, id: xe61e4bcd99, tool: patch, action: edit, execution: completed, agent: worker, ended: 132, paths: [a.txt]}
    - {kind: call, member: x3fef9257bb, at: 242, id: x5e447f59d5, tool: patch, action: edit, execution: none, decision: denied, agent: worker, ended: 254, paths: [locked/x]}
    - {kind: call, member: x3fef9257bb, at: 313, id: x728cf451f2, tool: shell, action: shell, execution: completed, agent: worker, ended: 326, paths: [], command: command-1}
    - {kind: call, member: x3fef9257bb, at: 373, id: xee7f2c0701, tool: read, action: read, execution: completed, agent: worker, ended: 382}
    - {kind: call, member: x3fef9257bb, at: 442, id: xfbbc255755, tool: subagent, action: delegate, execution: none, agent: worker, ended: 457, delegation: {agent: worker}}
    - {kind: answer, member: x3fef9257bb, at: 503, text: ''}
    - {kind: end, member: x3fef9257bb, at: 506, outcome: succeeded}
    - {kind: result, member: x91db995d7a, at: 522, child: x3fef9257bb, text: ''}
    - {kind: call, member: x91db995d7a, at: 557, id: x9c3233d92e, tool: subagent, action: delegate, execution: none, decision: denied, agent: lead, ended: 562, delegation: {agent: keeper}}
    - {kind: answer, member: x91db995d7a, at: 607, text: ''}
    - {kind: end, member: x91db995d7a, at: 609, outcome: succeeded}
    - {kind: prompt, member: x91db995d7a, at: 622}
    - {kind: call, member: x91db995d7a, at: 640, id: xe7d75b55ba, tool: subagent, action: delegate, execution: completed, agent: lead, ended: 687, delegation: {agent: worker, child: x3fef9257bb, follow_up: true}}
    - {kind: prompt, member: x3fef9257bb, at: 650, text: ''}
    - {kind: answer, member: x3fef9257bb, at: 682, text: ''}
    - {kind: end, member: x3fef9257bb, at: 685, outcome: succeeded}
    - {kind: result, member: x91db995d7a, at: 698, child: x3fef9257bb, text: ''}
    - {kind: call, member: x91db995d7a, at: 717, id: xefe667108a, tool: subagent, action: delegate, execution: failed, agent: lead, ended: 761, delegation: {agent: worker, child: xa0538f7207}}
    - {kind: prompt, member: xa0538f7207, at: 728, text: ''}
    - {kind: end, member: xa0538f7207, at: 759, outcome: failed}
    - {kind: result, member: x91db995d7a, at: 768, child: xa0538f7207, failed: true}
    - {kind: answer, member: x91db995d7a, at: 810, text: ''}
    - {kind: end, member: x91db995d7a, at: 812, outcome: succeeded}
