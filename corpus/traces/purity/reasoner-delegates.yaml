about: Thales tries to fetch its own evidence. Recorded from opencode 2.2.5 under the scripted model.
findings:
- leaf-delegated
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x2a63452e62, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x90b39ca236, agent: thales, state: succeeded, parent: x2a63452e62, model: gpt-6.1-sol, effort: xhigh, entry: delegation}
  events:
    - {kind: prompt, member: x2a63452e62, at: 0}
    - {kind: call, member: x2a63452e62, at: 124, id: xe81358fd78, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 347, delegation: {agent: thales, child: x90b39ca236}}
    - {kind: prompt, member: x90b39ca236, at: 137, text: Scripted task 1.}
    - {kind: call, member: x90b39ca236, at: 173, id: x35cf5d019b, tool: subagent, action: delegate, execution: none, agent: thales, ended: 193, delegation: {agent: nox}}
    - {kind: answer, member: x90b39ca236, at: 318, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x90b39ca236, at: 320, outcome: succeeded}
    - {kind: result, member: x2a63452e62, at: 371, child: x90b39ca236, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x2a63452e62, at: 476, text: Done.}
    - {kind: end, member: x2a63452e62, at: 480, outcome: succeeded}
