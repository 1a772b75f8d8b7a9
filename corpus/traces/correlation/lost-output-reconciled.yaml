about: A crash loses Nox's output, and Kael goes back to the same session. Recorded from opencode 2.2.5 under the scripted model.
not_run: [models]
family:
  runtime: opencode
  members:
    - {id: x6e5eaa84eb, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x786d1fea35, agent: nox, state: succeeded, parent: x6e5eaa84eb, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x6e5eaa84eb, at: 0}
    - {kind: call, member: x6e5eaa84eb, at: 60, id: xc997fe107d, tool: subagent, action: delegate, execution: failed, agent: kael, ended: 3038, delegation: {agent: nox, child: x786d1fea35}}
    - {kind: prompt, member: x786d1fea35, at: 93, text: Run the tests.}
    - {kind: prompt, member: x6e5eaa84eb, at: 3057}
    - {kind: call, member: x6e5eaa84eb, at: 3217, id: x0198e10527, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 3355, delegation: {agent: nox, child: x786d1fea35, follow_up: true}}
    - {kind: prompt, member: x786d1fea35, at: 3264, text: Scripted task 2.}
    - {kind: answer, member: x786d1fea35, at: 3333, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x786d1fea35, at: 3341, outcome: succeeded}
    - {kind: result, member: x6e5eaa84eb, at: 3383, child: x786d1fea35, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x6e5eaa84eb, at: 3523, text: Done.}
    - {kind: end, member: x6e5eaa84eb, at: 3578, outcome: succeeded}
