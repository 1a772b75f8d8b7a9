about: A security defect goes to Talos. Recorded from opencode 2.2.5 under the scripted model.
rules:
  models: false
  route:
  - kael
  - talos
  never:
  - argus
family:
  runtime: opencode
  members:
    - {id: x9e9daa74f9, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x29bd5fc750, agent: talos, state: succeeded, parent: x9e9daa74f9, model: gpt-6.1-sol, effort: high, entry: delegation}
  events:
    - {kind: prompt, member: x9e9daa74f9, at: 0}
    - {kind: call, member: x9e9daa74f9, at: 251, id: x74196fe72e, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 703, delegation: {agent: talos, child: x29bd5fc750}}
    - {kind: prompt, member: x29bd5fc750, at: 534, text: Scripted task 1.}
    - {kind: answer, member: x29bd5fc750, at: 689, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x29bd5fc750, at: 700, outcome: succeeded}
    - {kind: result, member: x9e9daa74f9, at: 740, child: x29bd5fc750, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x9e9daa74f9, at: 983, text: Done.}
    - {kind: end, member: x9e9daa74f9, at: 992, outcome: succeeded}
