about: A trivial change takes one child. Recorded from opencode 2.2.5 under the scripted model.
rules:
  models: false
  route:
  - kael
  - kovan
  budget:
    children: 1
    roles: 1
    retries: 0
    questions: 0
family:
  runtime: opencode
  members:
    - {id: x3a9b709d5e, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x55ef74d9e0, agent: kovan, state: succeeded, parent: x3a9b709d5e, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x3a9b709d5e, at: 0}
    - {kind: call, member: x3a9b709d5e, at: 184, id: xbd4a0c2220, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 739, delegation: {agent: kovan, child: x55ef74d9e0}}
    - {kind: prompt, member: x55ef74d9e0, at: 249, text: "Make the change.\nscope: NOTES.md"}
    - {kind: call, member: x55ef74d9e0, at: 336, id: xa3985d4843, tool: patch, action: edit, execution: completed, decision: allowed, agent: kovan, ended: 406, paths: [NOTES.md]}
    - {kind: answer, member: x55ef74d9e0, at: 729, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x55ef74d9e0, at: 732, outcome: succeeded}
    - {kind: result, member: x3a9b709d5e, at: 821, child: x55ef74d9e0, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x3a9b709d5e, at: 971, text: Done.}
    - {kind: end, member: x3a9b709d5e, at: 980, outcome: succeeded}
