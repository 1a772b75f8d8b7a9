about: Kovan's write waits for the user's approval. Recorded from opencode 2.2.5 under the scripted model.
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: xd83a51fd02, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x203431d96e, agent: kovan, state: succeeded, parent: xd83a51fd02, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xd83a51fd02, at: 0}
    - {kind: call, member: xd83a51fd02, at: 276, id: x4cd49c8d66, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1131, delegation: {agent: kovan, child: x203431d96e}}
    - {kind: prompt, member: x203431d96e, at: 371, text: "Write the plan.\nscope: .opencode/notes/plan.txt"}
    - {kind: call, member: x203431d96e, at: 598, id: x7979f02238, tool: patch, action: edit, execution: completed, decision: approved, agent: kovan, ended: 690, paths: [.opencode/notes/plan.txt]}
    - {kind: answer, member: x203431d96e, at: 1111, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x203431d96e, at: 1123, outcome: succeeded}
    - {kind: result, member: xd83a51fd02, at: 1249, child: x203431d96e, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xd83a51fd02, at: 1529, text: Done.}
    - {kind: end, member: xd83a51fd02, at: 1533, outcome: succeeded}
