about: 'Nox fails, then succeeds in the same session: the later turn counts. Recorded from opencode 2.2.5 under the scripted model.'
not_run: [models]
family:
  runtime: opencode
  members:
    - {id: xc428e8265e, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x1931339b68, agent: nox, state: succeeded, parent: xc428e8265e, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xc428e8265e, at: 0}
    - {kind: call, member: xc428e8265e, at: 270, id: x65e88c8fca, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 714, delegation: {agent: nox, child: x1931339b68}}
    - {kind: prompt, member: x1931339b68, at: 351, text: Scripted task 1.}
    - {kind: end, member: x1931339b68, at: 666, outcome: failed}
    - {kind: result, member: xc428e8265e, at: 835, child: x1931339b68, failed: true}
    - {kind: call, member: xc428e8265e, at: 936, id: x97c8f1e0a9, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1148, delegation: {agent: nox, child: x1931339b68, follow_up: true}}
    - {kind: prompt, member: x1931339b68, at: 966, text: Scripted task 2.}
    - {kind: answer, member: x1931339b68, at: 1114, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x1931339b68, at: 1122, outcome: succeeded}
    - {kind: result, member: xc428e8265e, at: 1175, child: x1931339b68, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xc428e8265e, at: 1277, text: Done.}
    - {kind: end, member: xc428e8265e, at: 1278, outcome: succeeded}
