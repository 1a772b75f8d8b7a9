about: 'Nox fails, then succeeds in the same session: the later turn counts. Recorded from opencode 2.2.5 under the scripted model.'
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x7246f55b40, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{agent: kael, model: gpt-6.1-sol, effort: high, tier: default, provider: openai}]}
    - {id: xdc1aeebe7f, agent: nox, state: succeeded, parent: x7246f55b40, model: gpt-6-luna, effort: max, entry: delegation, settings: [{agent: nox, model: gpt-6-luna, effort: max, tier: default, provider: openai}]}
  events:
    - {kind: prompt, member: x7246f55b40, at: 0}
    - {kind: call, member: x7246f55b40, at: 525, id: xbb2d639765, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 925, delegation: {agent: nox, child: xdc1aeebe7f}}
    - {kind: prompt, member: xdc1aeebe7f, at: 685, text: Scripted task 1.}
    - {kind: end, member: xdc1aeebe7f, at: 908, outcome: failed}
    - {kind: result, member: x7246f55b40, at: 997, child: xdc1aeebe7f, failed: true}
    - {kind: call, member: x7246f55b40, at: 1130, id: xd32a4f7f66, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1615, delegation: {agent: nox, child: xdc1aeebe7f, follow_up: true}}
    - {kind: prompt, member: xdc1aeebe7f, at: 1288, text: Scripted task 2.}
    - {kind: answer, member: xdc1aeebe7f, at: 1532, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xdc1aeebe7f, at: 1565, outcome: succeeded}
    - {kind: result, member: x7246f55b40, at: 1673, child: xdc1aeebe7f, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x7246f55b40, at: 1908, text: Done.}
    - {kind: end, member: x7246f55b40, at: 1921, outcome: succeeded}
  usage:
    - {member: x7246f55b40, at: 85, tokens: 2}
    - {member: x7246f55b40, at: 1066, tokens: 2}
    - {member: x7246f55b40, at: 1762, tokens: 2}
    - {member: xdc1aeebe7f, at: 1349, tokens: 2}
