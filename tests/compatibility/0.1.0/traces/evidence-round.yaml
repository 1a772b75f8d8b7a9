about: Thales asks for evidence, and concludes in the same session. Recorded from opencode 2.2.5 under the scripted model.
family:
  runtime: opencode
  members:
    - {id: x1d5f0f3c15, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: xcfa491eeb1, agent: thales, state: succeeded, parent: x1d5f0f3c15, model: gpt-6.1-sol, effort: xhigh, entry: delegation}
    - {id: xd35c586577, agent: nox, state: succeeded, parent: x1d5f0f3c15, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x1d5f0f3c15, at: 0}
    - {kind: call, member: x1d5f0f3c15, at: 206, id: xeb308f3bd4, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 450, delegation: {agent: thales, child: xcfa491eeb1}}
    - {kind: prompt, member: xcfa491eeb1, at: 322, text: Scripted task 1.}
    - {kind: answer, member: xcfa491eeb1, at: 437, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: end, member: xcfa491eeb1, at: 441, outcome: succeeded}
    - {kind: result, member: x1d5f0f3c15, at: 516, child: xcfa491eeb1, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: call, member: x1d5f0f3c15, at: 611, id: x87b9296710, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 781, delegation: {agent: nox, child: xd35c586577}}
    - {kind: prompt, member: xd35c586577, at: 652, text: Scripted task 2.}
    - {kind: answer, member: xd35c586577, at: 772, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xd35c586577, at: 777, outcome: succeeded}
    - {kind: result, member: x1d5f0f3c15, at: 806, child: xd35c586577, text: 'STATUS: SUCCESS'}
    - {kind: call, member: x1d5f0f3c15, at: 896, id: x5f06911e68, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1024, delegation: {agent: thales, child: xcfa491eeb1, follow_up: true}}
    - {kind: prompt, member: xcfa491eeb1, at: 917, text: Scripted task 3.}
    - {kind: answer, member: xcfa491eeb1, at: 1020, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xcfa491eeb1, at: 1022, outcome: succeeded}
    - {kind: result, member: x1d5f0f3c15, at: 1080, child: xcfa491eeb1, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x1d5f0f3c15, at: 1286, text: Done.}
    - {kind: end, member: x1d5f0f3c15, at: 1289, outcome: succeeded}
