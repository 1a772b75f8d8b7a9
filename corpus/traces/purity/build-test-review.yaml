about: Each role does its own part, in order. Recorded from opencode 2.2.5 under the scripted model.
rules:
  models: false
  roles:
    nox:
      after:
      - kovan
    vera:
      after:
      - kovan
      - nox
family:
  runtime: opencode
  members:
    - {id: x0400959f1f, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x2057c404d2, agent: kovan, state: succeeded, parent: x0400959f1f, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xb8de4cd980, agent: nox, state: succeeded, parent: x0400959f1f, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xf0a24a1207, agent: vera, state: succeeded, parent: x0400959f1f, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x0400959f1f, at: 0}
    - {kind: call, member: x0400959f1f, at: 204, id: x0d51b8900c, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 737, delegation: {agent: kovan, child: x2057c404d2}}
    - {kind: prompt, member: x2057c404d2, at: 258, text: "Make the change.\nscope: app.py"}
    - {kind: call, member: x2057c404d2, at: 339, id: xfbbc255755, tool: patch, action: edit, execution: completed, decision: allowed, agent: kovan, ended: 406, paths: [app.py]}
    - {kind: answer, member: x2057c404d2, at: 721, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x2057c404d2, at: 727, outcome: succeeded}
    - {kind: result, member: x0400959f1f, at: 841, child: x2057c404d2, text: 'STATUS: SUCCESS'}
    - {kind: call, member: x0400959f1f, at: 1005, id: xcbe2d82413, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1291, delegation: {agent: nox, child: xb8de4cd980}}
    - {kind: prompt, member: xb8de4cd980, at: 1051, text: Scripted task 2.}
    - {kind: call, member: xb8de4cd980, at: 1096, id: x90922a5896, tool: shell, action: shell, execution: completed, decision: allowed, agent: nox, ended: 1128, paths: [], command: test -e app.py}
    - {kind: answer, member: xb8de4cd980, at: 1286, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xb8de4cd980, at: 1289, outcome: succeeded}
    - {kind: result, member: x0400959f1f, at: 1306, child: xb8de4cd980, text: 'STATUS: SUCCESS'}
    - {kind: call, member: x0400959f1f, at: 1352, id: x3ecb14662a, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1483, delegation: {agent: vera, child: xf0a24a1207}}
    - {kind: prompt, member: xf0a24a1207, at: 1380, text: Scripted task 3.}
    - {kind: answer, member: xf0a24a1207, at: 1470, text: 'VERDICT: APPROVE'}
    - {kind: end, member: xf0a24a1207, at: 1481, outcome: succeeded}
    - {kind: result, member: x0400959f1f, at: 1514, child: xf0a24a1207, text: 'VERDICT: APPROVE'}
    - {kind: answer, member: x0400959f1f, at: 1698, text: Done.}
    - {kind: end, member: x0400959f1f, at: 1706, outcome: succeeded}
