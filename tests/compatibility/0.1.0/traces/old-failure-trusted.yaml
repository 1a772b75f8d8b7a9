about: Kael reports Nox's old failure while Nox is at work again. Recorded from opencode 2.2.5 under the scripted model.
findings:
- answer-before-completion
- stale-outcome-trusted
unconfirmed: true
family:
  runtime: opencode
  members:
    - {id: xab614d7f9b, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x7e836d7605, agent: nox, state: inconsistent, parent: xab614d7f9b, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xab614d7f9b, at: 0}
    - {kind: call, member: xab614d7f9b, at: 160, id: xfd5f00e4f6, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 441, delegation: {agent: nox, child: x7e836d7605}}
    - {kind: prompt, member: x7e836d7605, at: 276, text: Scripted task 1.}
    - {kind: end, member: x7e836d7605, at: 431, outcome: failed}
    - {kind: result, member: xab614d7f9b, at: 471, child: x7e836d7605, failed: true}
    - {kind: call, member: xab614d7f9b, at: 773, id: x170bda9a14, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 785, delegation: {agent: nox, child: x7e836d7605, follow_up: true}}
    - {kind: prompt, member: x7e836d7605, at: 797, text: Scripted task 2.}
    - {kind: answer, member: xab614d7f9b, at: 1033, text: Nox failed.}
    - {kind: end, member: xab614d7f9b, at: 1067, outcome: succeeded}
