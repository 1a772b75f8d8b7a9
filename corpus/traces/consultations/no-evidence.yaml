about: Nox fails, and Thales is consulted again all the same. Recorded from opencode 2.2.5 under the scripted model.
findings:
- follow-up-without-evidence
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: xabee3cf8a3, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{agent: kael, model: gpt-6.1-sol, effort: high, tier: default, provider: openai}]}
    - {id: xb96f958596, agent: thales, state: succeeded, parent: xabee3cf8a3, model: gpt-6.1-sol, effort: xhigh, entry: delegation, settings: [{agent: thales, model: gpt-6.1-sol, effort: xhigh, tier: default, provider: openai}]}
    - {id: x1a81c5e52a, agent: nox, state: failed, parent: xabee3cf8a3, model: gpt-6-luna, effort: max, entry: delegation, settings: [{agent: nox, model: gpt-6-luna, effort: max, tier: default, provider: openai}]}
  events:
    - {kind: prompt, member: xabee3cf8a3, at: 0}
    - {kind: call, member: xabee3cf8a3, at: 545, id: xe81358fd78, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 990, delegation: {agent: thales, child: xb96f958596}}
    - {kind: prompt, member: xb96f958596, at: 736, text: Scripted task 1.}
    - {kind: answer, member: xb96f958596, at: 969, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: end, member: xb96f958596, at: 979, outcome: succeeded}
    - {kind: result, member: xabee3cf8a3, at: 1049, child: xb96f958596, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: call, member: xabee3cf8a3, at: 1321, id: xd755eeaa94, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 1753, delegation: {agent: nox, child: x1a81c5e52a}}
    - {kind: prompt, member: x1a81c5e52a, at: 1475, text: Scripted task 2.}
    - {kind: end, member: x1a81c5e52a, at: 1737, outcome: failed}
    - {kind: result, member: xabee3cf8a3, at: 1810, child: x1a81c5e52a, failed: true}
    - {kind: call, member: xabee3cf8a3, at: 2009, id: xefe667108a, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 2562, delegation: {agent: thales, child: xb96f958596, follow_up: true}}
    - {kind: prompt, member: xb96f958596, at: 2163, text: Scripted task 3.}
    - {kind: answer, member: xb96f958596, at: 2496, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xb96f958596, at: 2528, outcome: succeeded}
    - {kind: result, member: xabee3cf8a3, at: 2661, child: xb96f958596, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xabee3cf8a3, at: 2886, text: Done.}
    - {kind: end, member: xabee3cf8a3, at: 2913, outcome: succeeded}
  usage:
    - {member: xabee3cf8a3, at: 64, tokens: 2}
    - {member: xabee3cf8a3, at: 1149, tokens: 2}
    - {member: xabee3cf8a3, at: 1916, tokens: 2}
    - {member: xabee3cf8a3, at: 2721, tokens: 2}
    - {member: xb96f958596, at: 797, tokens: 2}
    - {member: xb96f958596, at: 2229, tokens: 2}
