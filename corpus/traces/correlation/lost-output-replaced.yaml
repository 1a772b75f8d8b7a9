about: A crash loses Nox's output, and Kael starts another Nox. Recorded from opencode 2.2.5 under the scripted model.
findings:
- replaced-before-reconciled
unconfirmed: true
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: xeea31aac84, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{agent: kael, model: gpt-6.1-sol, effort: high, provider: openai}]}
    - {id: x5641976f03, agent: nox, state: unconfirmed, parent: xeea31aac84, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xb2e1d68046, agent: nox, state: succeeded, parent: xeea31aac84, model: gpt-6-luna, effort: max, entry: delegation, settings: [{agent: nox, model: gpt-6-luna, effort: max, provider: openai}]}
  events:
    - {kind: prompt, member: xeea31aac84, at: 0}
    - {kind: call, member: xeea31aac84, at: 499, id: xc567270086, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 5484, delegation: {agent: nox, child: x5641976f03}}
    - {kind: prompt, member: x5641976f03, at: 692, text: Run the tests.}
    - {kind: prompt, member: xeea31aac84, at: 5550}
    - {kind: call, member: xeea31aac84, at: 6042, id: xc75686e5fb, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 6787, delegation: {agent: nox, child: xb2e1d68046}}
    - {kind: prompt, member: xb2e1d68046, at: 6349, text: Scripted task 2.}
    - {kind: answer, member: xb2e1d68046, at: 6674, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xb2e1d68046, at: 6734, outcome: succeeded}
    - {kind: result, member: xeea31aac84, at: 6961, child: xb2e1d68046, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xeea31aac84, at: 7438, text: COMPLETION_UNCONFIRMED}
    - {kind: end, member: xeea31aac84, at: 7471, outcome: succeeded}
  usage:
    - {member: xeea31aac84, at: 100}
    - {member: xeea31aac84, at: 5666, tokens: 2}
    - {member: xeea31aac84, at: 7106, tokens: 2}
    - {member: xb2e1d68046, at: 6434, tokens: 2}
