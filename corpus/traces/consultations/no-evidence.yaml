about: Nox fails, and Thales is consulted again all the same. Recorded from opencode 2.2.5 under the scripted model.
findings:
- follow-up-without-evidence
not_run: [models]
family:
  runtime: opencode
  members:
    - {id: xc203fac99b, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x37bd2ad0ad, agent: thales, state: succeeded, parent: xc203fac99b, model: gpt-6.1-sol, effort: xhigh, entry: delegation}
    - {id: x1190f927f4, agent: nox, state: failed, parent: xc203fac99b, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xc203fac99b, at: 0}
    - {kind: call, member: xc203fac99b, at: 147, id: xf1b537bfb1, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 252, delegation: {agent: thales, child: x37bd2ad0ad}}
    - {kind: prompt, member: x37bd2ad0ad, at: 176, text: Scripted task 1.}
    - {kind: answer, member: x37bd2ad0ad, at: 247, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: end, member: x37bd2ad0ad, at: 250, outcome: succeeded}
    - {kind: result, member: xc203fac99b, at: 264, child: x37bd2ad0ad, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: call, member: xc203fac99b, at: 310, id: xa7623046eb, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 439, delegation: {agent: nox, child: x1190f927f4}}
    - {kind: prompt, member: x1190f927f4, at: 343, text: Scripted task 2.}
    - {kind: end, member: x1190f927f4, at: 428, outcome: failed}
    - {kind: result, member: xc203fac99b, at: 462, child: x1190f927f4, failed: true}
    - {kind: call, member: xc203fac99b, at: 588, id: x9323403919, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 782, delegation: {agent: thales, child: x37bd2ad0ad, follow_up: true}}
    - {kind: prompt, member: x37bd2ad0ad, at: 619, text: Scripted task 3.}
    - {kind: answer, member: x37bd2ad0ad, at: 758, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x37bd2ad0ad, at: 771, outcome: succeeded}
    - {kind: result, member: xc203fac99b, at: 831, child: x37bd2ad0ad, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xc203fac99b, at: 1009, text: Done.}
    - {kind: end, member: xc203fac99b, at: 1020, outcome: succeeded}
