about: Kael runs on the fast tier, and Vera inherits it. Recorded from codex 0.177.4 under the scripted model.
rules:
  roles:
    vera:
      tier: standard
findings:
- ran-on-other-tier
family:
  runtime: codex
  members:
    - {id: xc2115a0c30, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{model: gpt-6.1-sol, effort: high, tier: priority}]}
    - {id: xd080adcec6, agent: vera, state: succeeded, parent: xc2115a0c30, model: gpt-6-luna, effort: max, entry: delegation, settings: [{model: gpt-6-luna, effort: max, tier: priority}]}
  events:
    - {kind: prompt, member: xc2115a0c30, at: 0}
    - {kind: call, member: xc2115a0c30, at: 115, id: x5f08bbf2ab, tool: spawn_agent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 215, delegation: {agent: vera, child: xd080adcec6}}
    - {kind: call, member: xc2115a0c30, at: 536, id: x678cf8a9d3, tool: wait_agent, action: coordinate, execution: completed, decision: allowed, agent: kael, ended: 827}
    - {kind: prompt, member: xd080adcec6, at: 561, text: Scripted task 1.}
    - {kind: answer, member: xd080adcec6, at: 792, text: 'VERDICT: APPROVE'}
    - {kind: end, member: xd080adcec6, at: 792, outcome: succeeded}
    - {kind: result, member: xc2115a0c30, at: 900, child: xd080adcec6, text: 'VERDICT: APPROVE'}
    - {kind: answer, member: xc2115a0c30, at: 1125, text: Done.}
    - {kind: end, member: xc2115a0c30, at: 1125, outcome: succeeded}
  usage:
    - {member: xc2115a0c30, at: 141, tokens: 2}
    - {member: xc2115a0c30, at: 555, tokens: 2}
    - {member: xc2115a0c30, at: 1051, tokens: 2}
    - {member: xd080adcec6, at: 732, tokens: 2}
