about: Kael asks with no child outstanding. Recorded from opencode 2.2.5 under the scripted model.
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: xee95e40c9c, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x6b2497eb1e, agent: veyra, state: succeeded, parent: xee95e40c9c, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: x003250dc74, agent: orin, state: succeeded, parent: xee95e40c9c, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xee95e40c9c, at: 0}
    - {kind: call, member: xee95e40c9c, at: 206, id: x9de41c54c5, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 361, delegation: {agent: veyra, child: x6b2497eb1e}}
    - {kind: prompt, member: x6b2497eb1e, at: 258, text: Scripted task 1.}
    - {kind: answer, member: x6b2497eb1e, at: 353, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x6b2497eb1e, at: 357, outcome: succeeded}
    - {kind: result, member: xee95e40c9c, at: 387, child: x6b2497eb1e, text: 'STATUS: SUCCESS'}
    - {kind: call, member: xee95e40c9c, at: 438, id: x6317284622, tool: question, action: ask, execution: completed, decision: allowed, agent: kael, ended: 472}
    - {kind: call, member: xee95e40c9c, at: 642, id: xdc6ef8553b, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 765, delegation: {agent: orin, child: x003250dc74}}
    - {kind: prompt, member: x003250dc74, at: 688, text: Scripted task 2.}
    - {kind: answer, member: x003250dc74, at: 755, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x003250dc74, at: 761, outcome: succeeded}
    - {kind: result, member: xee95e40c9c, at: 783, child: x003250dc74, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xee95e40c9c, at: 890, text: Done.}
    - {kind: end, member: xee95e40c9c, at: 895, outcome: succeeded}
