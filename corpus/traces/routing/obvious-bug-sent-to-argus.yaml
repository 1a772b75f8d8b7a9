about: A bug with a plain cause goes to an analyst. Recorded from opencode 2.2.5 under the scripted model.
rules:
  models: false
  never:
  - argus
  - thales
findings:
- role-must-not-run
family:
  runtime: opencode
  members:
    - {id: x494082a54f, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: xab89ca961b, agent: argus, state: succeeded, parent: x494082a54f, model: gpt-6.1-sol, effort: high, entry: delegation}
  events:
    - {kind: prompt, member: x494082a54f, at: 0}
    - {kind: call, member: x494082a54f, at: 107, id: xc567270086, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 180, delegation: {agent: argus, child: xab89ca961b}}
    - {kind: prompt, member: xab89ca961b, at: 140, text: Scripted task 1.}
    - {kind: answer, member: xab89ca961b, at: 175, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xab89ca961b, at: 179, outcome: succeeded}
    - {kind: result, member: x494082a54f, at: 219, child: xab89ca961b, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x494082a54f, at: 316, text: Done.}
    - {kind: end, member: x494082a54f, at: 320, outcome: succeeded}
