about: Thales is consulted a third time, unasked. Recorded from opencode 2.2.5 under the scripted model.
findings:
- consultations-over-budget
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x4358748e6d, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{agent: kael, model: gpt-6.1-sol, effort: high, tier: default, provider: openai}]}
    - {id: x461c319458, agent: thales, state: succeeded, parent: x4358748e6d, model: gpt-6.1-sol, effort: xhigh, entry: delegation, settings: [{agent: thales, model: gpt-6.1-sol, effort: xhigh, tier: default, provider: openai}]}
    - {id: x6685f19758, agent: nox, state: succeeded, parent: x4358748e6d, model: gpt-6-luna, effort: max, entry: delegation, settings: [{agent: nox, model: gpt-6-luna, effort: max, tier: default, provider: openai}]}
    - {id: x2a63609da4, agent: nox, state: succeeded, parent: x4358748e6d, model: gpt-6-luna, effort: max, entry: delegation, settings: [{agent: nox, model: gpt-6-luna, effort: max, tier: default, provider: openai}]}
  events:
    - {kind: prompt, member: x4358748e6d, at: 0}
    - {kind: call, member: x4358748e6d, at: 391, id: x179bebd1f7, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 798, delegation: {agent: thales, child: x461c319458}}
    - {kind: prompt, member: x461c319458, at: 538, text: Scripted task 1.}
    - {kind: answer, member: x461c319458, at: 773, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: end, member: x461c319458, at: 790, outcome: succeeded}
    - {kind: result, member: x4358748e6d, at: 898, child: x461c319458, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: call, member: x4358748e6d, at: 1082, id: x90922a5896, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1554, delegation: {agent: nox, child: x6685f19758}}
    - {kind: prompt, member: x6685f19758, at: 1254, text: Scripted task 2.}
    - {kind: answer, member: x6685f19758, at: 1511, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x6685f19758, at: 1532, outcome: succeeded}
    - {kind: result, member: x4358748e6d, at: 1606, child: x6685f19758, text: 'STATUS: SUCCESS'}
    - {kind: call, member: x4358748e6d, at: 1752, id: x3ecb14662a, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 2188, delegation: {agent: thales, child: x461c319458, follow_up: true}}
    - {kind: prompt, member: x461c319458, at: 1922, text: Scripted task 3.}
    - {kind: answer, member: x461c319458, at: 2134, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x461c319458, at: 2154, outcome: succeeded}
    - {kind: result, member: x4358748e6d, at: 2241, child: x461c319458, text: 'STATUS: SUCCESS'}
    - {kind: call, member: x4358748e6d, at: 2345, id: x8aa41a2821, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 2763, delegation: {agent: nox, child: x2a63609da4}}
    - {kind: prompt, member: x2a63609da4, at: 2459, text: Scripted task 4.}
    - {kind: answer, member: x2a63609da4, at: 2717, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x2a63609da4, at: 2740, outcome: succeeded}
    - {kind: result, member: x4358748e6d, at: 2831, child: x2a63609da4, text: 'STATUS: SUCCESS'}
    - {kind: call, member: x4358748e6d, at: 3126, id: x430f01e797, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 3655, delegation: {agent: thales, child: x461c319458, follow_up: true}}
    - {kind: prompt, member: x461c319458, at: 3306, text: Scripted task 5.}
    - {kind: answer, member: x461c319458, at: 3590, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x461c319458, at: 3611, outcome: succeeded}
    - {kind: result, member: x4358748e6d, at: 3713, child: x461c319458, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x4358748e6d, at: 4021, text: Done.}
    - {kind: end, member: x4358748e6d, at: 4036, outcome: succeeded}
  usage:
    - {member: x4358748e6d, at: 76, tokens: 2}
    - {member: x4358748e6d, at: 963, tokens: 2}
    - {member: x4358748e6d, at: 1688, tokens: 2}
    - {member: x4358748e6d, at: 2299, tokens: 2}
    - {member: x4358748e6d, at: 2943, tokens: 2}
    - {member: x4358748e6d, at: 3800, tokens: 2}
    - {member: x6685f19758, at: 1312, tokens: 2}
    - {member: x2a63609da4, at: 2504, tokens: 2}
    - {member: x461c319458, at: 594, tokens: 2}
    - {member: x461c319458, at: 1959, tokens: 2}
    - {member: x461c319458, at: 3355, tokens: 2}
