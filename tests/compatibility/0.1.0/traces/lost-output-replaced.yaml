about: A crash loses Nox's output, and Kael starts another Nox. Recorded from opencode 2.2.5 under the scripted model.
findings:
- replaced-before-reconciled
unconfirmed: true
family:
  runtime: opencode
  members:
    - {id: x0ae9cea0f9, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: xb36ed83ebc, agent: nox, state: unconfirmed, parent: x0ae9cea0f9, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xe9d0091f60, agent: nox, state: succeeded, parent: x0ae9cea0f9, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x0ae9cea0f9, at: 0}
    - {kind: call, member: x0ae9cea0f9, at: 266, id: x054e6206e9, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 2590, delegation: {agent: nox, child: xb36ed83ebc}}
    - {kind: prompt, member: xb36ed83ebc, at: 447, text: Run the tests.}
    - {kind: prompt, member: x0ae9cea0f9, at: 2597}
    - {kind: call, member: x0ae9cea0f9, at: 2785, id: xe9a9291ccf, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 3073, delegation: {agent: nox, child: xe9d0091f60}}
    - {kind: prompt, member: xe9d0091f60, at: 2890, text: Scripted task 2.}
    - {kind: answer, member: xe9d0091f60, at: 3050, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xe9d0091f60, at: 3062, outcome: succeeded}
    - {kind: result, member: x0ae9cea0f9, at: 3121, child: xe9d0091f60, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x0ae9cea0f9, at: 3213, text: COMPLETION_UNCONFIRMED}
    - {kind: end, member: x0ae9cea0f9, at: 3219, outcome: succeeded}
