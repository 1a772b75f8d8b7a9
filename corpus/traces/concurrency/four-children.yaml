about: Four children run together, two of them writing different files. Recorded from opencode 2.2.5 under the scripted model.
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x1a1eced063, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x2c948db40b, agent: kovan, state: succeeded, parent: x1a1eced063, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xe9c4842948, agent: kovan, state: succeeded, parent: x1a1eced063, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xf658ea3e9e, agent: veyra, state: succeeded, parent: x1a1eced063, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xf86761de72, agent: veyra, state: succeeded, parent: x1a1eced063, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x1a1eced063, at: 0}
    - {kind: call, member: x1a1eced063, at: 116, id: xc9d53b6733, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1164, delegation: {agent: kovan, child: x2c948db40b}}
    - {kind: call, member: x1a1eced063, at: 132, id: x2ce6deda1d, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1243, delegation: {agent: kovan, child: xe9c4842948}}
    - {kind: call, member: x1a1eced063, at: 146, id: x129a86fb05, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 817, delegation: {agent: veyra, child: xf658ea3e9e}}
    - {kind: call, member: x1a1eced063, at: 151, id: x5934ce0554, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 799, delegation: {agent: veyra, child: xf86761de72}}
    - {kind: prompt, member: x2c948db40b, at: 207, text: "Make the change.\nscope: a.py"}
    - {kind: prompt, member: xe9c4842948, at: 227, text: "Make the change.\nscope: b.py"}
    - {kind: prompt, member: xf658ea3e9e, at: 244, text: Read part 0.}
    - {kind: prompt, member: xf86761de72, at: 259, text: Read part 1.}
    - {kind: call, member: x2c948db40b, at: 390, id: x23bd7b28aa, tool: patch, action: edit, execution: completed, decision: allowed, agent: kovan, ended: 413, paths: [a.py]}
    - {kind: call, member: xe9c4842948, at: 550, id: xe64c49db6d, tool: patch, action: edit, execution: completed, decision: allowed, agent: kovan, ended: 583, paths: [b.py]}
    - {kind: answer, member: xf86761de72, at: 782, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xf86761de72, at: 784, outcome: succeeded}
    - {kind: answer, member: xf658ea3e9e, at: 814, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xf658ea3e9e, at: 815, outcome: succeeded}
    - {kind: answer, member: x2c948db40b, at: 1136, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x2c948db40b, at: 1150, outcome: succeeded}
    - {kind: answer, member: xe9c4842948, at: 1219, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xe9c4842948, at: 1223, outcome: succeeded}
    - {kind: result, member: x1a1eced063, at: 1312, child: x2c948db40b, text: 'STATUS: SUCCESS'}
    - {kind: result, member: x1a1eced063, at: 1312, child: xe9c4842948, text: 'STATUS: SUCCESS'}
    - {kind: result, member: x1a1eced063, at: 1312, child: xf658ea3e9e, text: 'STATUS: SUCCESS'}
    - {kind: result, member: x1a1eced063, at: 1312, child: xf86761de72, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x1a1eced063, at: 1455, text: Done.}
    - {kind: end, member: x1a1eced063, at: 1457, outcome: succeeded}
