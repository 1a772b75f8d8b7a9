about: Thales asks for evidence, and concludes in the same session. Recorded from opencode 2.2.5 under the scripted model.
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x7a962469b8, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{agent: kael, model: gpt-6.1-sol, effort: high, tier: default, provider: openai}]}
    - {id: xc298064ecc, agent: thales, state: succeeded, parent: x7a962469b8, model: gpt-6.1-sol, effort: xhigh, entry: delegation, settings: [{agent: thales, model: gpt-6.1-sol, effort: xhigh, tier: default, provider: openai}]}
    - {id: x9a33abe01d, agent: nox, state: succeeded, parent: x7a962469b8, model: gpt-6-luna, effort: max, entry: delegation, settings: [{agent: nox, model: gpt-6-luna, effort: max, tier: default, provider: openai}]}
  events:
    - {kind: prompt, member: x7a962469b8, at: 0}
    - {kind: call, member: x7a962469b8, at: 459, id: x5e447f59d5, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1106, delegation: {agent: thales, child: xc298064ecc}}
    - {kind: prompt, member: xc298064ecc, at: 662, text: Scripted task 1.}
    - {kind: answer, member: xc298064ecc, at: 1044, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: end, member: xc298064ecc, at: 1081, outcome: succeeded}
    - {kind: result, member: x7a962469b8, at: 1193, child: xc298064ecc, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: call, member: x7a962469b8, at: 1418, id: x728cf451f2, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1967, delegation: {agent: nox, child: x9a33abe01d}}
    - {kind: prompt, member: x9a33abe01d, at: 1610, text: Scripted task 2.}
    - {kind: answer, member: x9a33abe01d, at: 1900, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x9a33abe01d, at: 1942, outcome: succeeded}
    - {kind: result, member: x7a962469b8, at: 2111, child: x9a33abe01d, text: 'STATUS: SUCCESS'}
    - {kind: call, member: x7a962469b8, at: 2327, id: xee7f2c0701, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 2827, delegation: {agent: thales, child: xc298064ecc, follow_up: true}}
    - {kind: prompt, member: xc298064ecc, at: 2471, text: Scripted task 3.}
    - {kind: answer, member: xc298064ecc, at: 2785, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xc298064ecc, at: 2803, outcome: succeeded}
    - {kind: result, member: x7a962469b8, at: 2912, child: xc298064ecc, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x7a962469b8, at: 3289, text: Done.}
    - {kind: end, member: x7a962469b8, at: 3314, outcome: succeeded}
  usage:
    - {member: x7a962469b8, at: 116, tokens: 2}
    - {member: x7a962469b8, at: 1302, tokens: 2}
    - {member: x7a962469b8, at: 2222, tokens: 2}
    - {member: x7a962469b8, at: 3013, tokens: 2}
    - {member: x9a33abe01d, at: 1681, tokens: 2}
    - {member: xc298064ecc, at: 739, tokens: 2}
    - {member: xc298064ecc, at: 2520, tokens: 2}
