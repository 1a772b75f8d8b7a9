about: Kael picks Veyra's model. Recorded from opencode 2.2.5 under the scripted model.
findings:
- spawn-overrides-role
- ran-on-other-model
- ran-on-other-effort
family:
  runtime: opencode
  members:
    - {id: xd658feae5f, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{agent: kael, model: gpt-6.1-sol, effort: high, tier: default, provider: openai}]}
    - {id: xd0abad3bd0, agent: veyra, state: succeeded, parent: xd658feae5f, model: gpt-6.1-sol, effort: default, entry: delegation, settings: [{agent: veyra, model: gpt-6.1-sol, effort: default, tier: default, provider: openai}]}
  events:
    - {kind: prompt, member: xd658feae5f, at: 0}
    - {kind: call, member: xd658feae5f, at: 359, id: xcc1d41baa8, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 976, delegation: {agent: veyra, child: xd0abad3bd0, overrides: [model]}}
    - {kind: prompt, member: xd0abad3bd0, at: 540, text: Scripted task 1.}
    - {kind: answer, member: xd0abad3bd0, at: 918, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xd0abad3bd0, at: 944, outcome: succeeded}
    - {kind: result, member: xd658feae5f, at: 1055, child: xd0abad3bd0, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xd658feae5f, at: 1396, text: Done.}
    - {kind: end, member: xd658feae5f, at: 1417, outcome: succeeded}
  usage:
    - {member: xd658feae5f, at: 63, tokens: 2}
    - {member: xd658feae5f, at: 1168, tokens: 2}
    - {member: xd0abad3bd0, at: 587, tokens: 2}
