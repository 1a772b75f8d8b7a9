about: Thales asks for evidence, and concludes in the same thread. Recorded from codex 0.177.4 under the scripted model.
rules: {models: false}
family:
  runtime: codex
  members:
    - {id: xee80313fbe, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{model: gpt-6.1-sol, effort: high, tier: default}]}
    - {id: xf294932002, agent: thales, state: succeeded, parent: xee80313fbe, model: gpt-6.1-sol, effort: xhigh, entry: delegation, settings: [{model: gpt-6.1-sol, effort: xhigh, tier: default}]}
    - {id: x90a5c43e8b, agent: nox, state: succeeded, parent: xee80313fbe, model: gpt-6-luna, effort: max, entry: delegation, settings: [{model: gpt-6-luna, effort: max, tier: default}]}
  events:
    - {kind: prompt, member: xee80313fbe, at: 0}
    - {kind: call, member: xee80313fbe, at: 99, id: x6317284622, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 159, delegation: {agent: thales, child: xf294932002}}
    - {kind: prompt, member: xf294932002, at: 351, text: Scripted task 1.}
    - {kind: call, member: xee80313fbe, at: 365, id: xdc6ef8553b, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 523}
    - {kind: answer, member: xf294932002, at: 492, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: end, member: xf294932002, at: 492, outcome: succeeded}
    - {kind: result, member: xee80313fbe, at: 567, child: xf294932002, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: call, member: xee80313fbe, at: 638, id: x6ea4924594, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 710, delegation: {agent: nox, child: x90a5c43e8b}}
    - {kind: prompt, member: x90a5c43e8b, at: 952, text: Scripted task 2.}
    - {kind: call, member: xee80313fbe, at: 1022, id: x70320362ae, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 1140}
    - {kind: answer, member: x90a5c43e8b, at: 1129, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x90a5c43e8b, at: 1129, outcome: succeeded}
    - {kind: result, member: xee80313fbe, at: 1156, child: x90a5c43e8b, text: 'STATUS: SUCCESS'}
    - {kind: call, member: xee80313fbe, at: 1227, id: xe541ed19bb, tool: followup_task, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1262, delegation: {agent: thales, child: xf294932002, follow_up: true}}
    - {kind: prompt, member: xf294932002, at: 1349, text: Scripted task 3.}
    - {kind: call, member: xee80313fbe, at: 1439, id: x17085e5d23, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 1588}
    - {kind: answer, member: xf294932002, at: 1574, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xf294932002, at: 1574, outcome: succeeded}
    - {kind: result, member: xee80313fbe, at: 1620, child: xf294932002, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xee80313fbe, at: 1752, text: Done.}
    - {kind: end, member: xee80313fbe, at: 1752, outcome: succeeded}
  usage:
    - {member: xee80313fbe, at: 104, tokens: 2}
    - {member: xee80313fbe, at: 383, tokens: 2}
    - {member: xee80313fbe, at: 655, tokens: 2}
    - {member: xee80313fbe, at: 1053, tokens: 2}
    - {member: xee80313fbe, at: 1228, tokens: 2}
    - {member: xee80313fbe, at: 1440, tokens: 2}
    - {member: xee80313fbe, at: 1728, tokens: 2}
    - {member: xf294932002, at: 483, tokens: 2}
    - {member: xf294932002, at: 1540, tokens: 2}
    - {member: x90a5c43e8b, at: 1118, tokens: 2}
