about: A crash loses Nox's output, and Kael goes back to the same session. Recorded from opencode 2.2.5 under the scripted model.
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x6dc47ed385, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{agent: kael, model: gpt-6.1-sol, effort: high, tier: default, provider: openai}]}
    - {id: xd6c5132b03, agent: nox, state: succeeded, parent: x6dc47ed385, model: gpt-6-luna, effort: max, entry: delegation, settings: [{agent: nox, model: gpt-6-luna, effort: max, tier: default, provider: openai}]}
  events:
    - {kind: prompt, member: x6dc47ed385, at: 0}
    - {kind: call, member: x6dc47ed385, at: 440, id: x74196fe72e, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 3273, delegation: {agent: nox, child: xd6c5132b03}}
    - {kind: prompt, member: xd6c5132b03, at: 531, text: Run the tests.}
    - {kind: prompt, member: x6dc47ed385, at: 3279}
    - {kind: call, member: x6dc47ed385, at: 3332, id: x1b68f83fa3, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 3581, delegation: {agent: nox, child: xd6c5132b03, follow_up: true}}
    - {kind: prompt, member: xd6c5132b03, at: 3397, text: Scripted task 2.}
    - {kind: answer, member: xd6c5132b03, at: 3553, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xd6c5132b03, at: 3568, outcome: succeeded}
    - {kind: result, member: x6dc47ed385, at: 3635, child: xd6c5132b03, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x6dc47ed385, at: 3798, text: Done.}
    - {kind: end, member: x6dc47ed385, at: 3807, outcome: succeeded}
  usage:
    - {member: x6dc47ed385, at: 85}
    - {member: x6dc47ed385, at: 3296, tokens: 2}
    - {member: x6dc47ed385, at: 3691, tokens: 2}
    - {member: xd6c5132b03, at: 3433, tokens: 2}
