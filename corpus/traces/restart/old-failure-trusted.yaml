about: Kael reports Nox's old failure while Nox is at work again. Recorded from opencode 2.2.5 under the scripted model.
findings:
- answer-before-completion
- stale-outcome-trusted
unconfirmed: true
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x306c4fcfcb, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high, settings: [{agent: kael, model: gpt-6.1-sol, effort: high, provider: openai}]}
    - {id: x4245209afb, agent: nox, state: inconsistent, parent: x306c4fcfcb, model: gpt-6-luna, effort: max, entry: delegation, settings: [{agent: nox, model: gpt-6-luna, effort: max, provider: openai}]}
  events:
    - {kind: prompt, member: x306c4fcfcb, at: 0}
    - {kind: call, member: x306c4fcfcb, at: 397, id: xa38ef9726a, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 883, delegation: {agent: nox, child: x4245209afb}}
    - {kind: prompt, member: x4245209afb, at: 517, text: Scripted task 1.}
    - {kind: end, member: x4245209afb, at: 837, outcome: failed}
    - {kind: result, member: x306c4fcfcb, at: 997, child: x4245209afb, failed: true}
    - {kind: call, member: x306c4fcfcb, at: 1269, id: xc6b713ee39, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1425, delegation: {agent: nox, child: x4245209afb, follow_up: true}}
    - {kind: prompt, member: x4245209afb, at: 1521, text: Scripted task 2.}
    - {kind: answer, member: x306c4fcfcb, at: 2205, text: Nox failed.}
    - {kind: end, member: x306c4fcfcb, at: 2224, outcome: succeeded}
  usage:
    - {member: x306c4fcfcb, at: 69, tokens: 2}
    - {member: x306c4fcfcb, at: 1159, tokens: 2}
    - {member: x306c4fcfcb, at: 1933, tokens: 2}
