about: Thales asks for evidence, and concludes in the same thread. Recorded from codex 0.177.4 under the scripted model.
not_run: [models]
family:
  runtime: codex
  members:
    - {id: xa4ea22712a, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: xa7e16d4584, agent: thales, state: succeeded, parent: xa4ea22712a, model: gpt-6.1-sol, effort: xhigh, entry: delegation}
    - {id: x471cb990a3, agent: nox, state: succeeded, parent: xa4ea22712a, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xa4ea22712a, at: 0}
    - {kind: call, member: xa4ea22712a, at: 90, id: xdc90020ebc, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 164, delegation: {agent: thales, child: xa7e16d4584}}
    - {kind: call, member: xa4ea22712a, at: 322, id: x0495984627, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 463}
    - {kind: prompt, member: xa7e16d4584, at: 356, text: Scripted task 1.}
    - {kind: answer, member: xa7e16d4584, at: 453, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: end, member: xa7e16d4584, at: 453, outcome: succeeded}
    - {kind: result, member: xa4ea22712a, at: 515, child: xa7e16d4584, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: call, member: xa4ea22712a, at: 581, id: xf7dcc646ad, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 639, delegation: {agent: nox, child: x471cb990a3}}
    - {kind: call, member: xa4ea22712a, at: 774, id: x233c7a2d0a, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 929}
    - {kind: prompt, member: x471cb990a3, at: 818, text: Scripted task 2.}
    - {kind: answer, member: x471cb990a3, at: 920, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x471cb990a3, at: 920, outcome: succeeded}
    - {kind: result, member: xa4ea22712a, at: 949, child: x471cb990a3, text: 'STATUS: SUCCESS'}
    - {kind: call, member: xa4ea22712a, at: 1009, id: x5d0add32d1, tool: followup_task, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1038, delegation: {agent: thales, child: xa7e16d4584, follow_up: true}}
    - {kind: prompt, member: xa7e16d4584, at: 1114, text: Scripted task 3.}
    - {kind: call, member: xa4ea22712a, at: 1140, id: xd8e4ee70bf, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 1248}
    - {kind: answer, member: xa7e16d4584, at: 1238, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xa7e16d4584, at: 1238, outcome: succeeded}
    - {kind: result, member: xa4ea22712a, at: 1267, child: xa7e16d4584, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xa4ea22712a, at: 1302, text: Done.}
    - {kind: end, member: xa4ea22712a, at: 1302, outcome: succeeded}
