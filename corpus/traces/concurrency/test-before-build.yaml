about: Nox starts together with the Kovan whose work it tests. Recorded from opencode 2.2.5 under the scripted model.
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
findings:
- started-before-dependency
family:
  runtime: opencode
  members:
    - {id: xf9a504567b, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x7414cd3895, agent: kovan, state: succeeded, parent: xf9a504567b, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: x02c2336453, agent: nox, state: succeeded, parent: xf9a504567b, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xf9a504567b, at: 0}
    - {kind: call, member: xf9a504567b, at: 263, id: x0830d4ba43, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 980, delegation: {agent: kovan, child: x7414cd3895}}
    - {kind: call, member: xf9a504567b, at: 275, id: x552495ef28, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 793, delegation: {agent: nox, child: x02c2336453}}
    - {kind: prompt, member: x7414cd3895, at: 353, text: "Make the change.\nscope: app.py"}
    - {kind: prompt, member: x02c2336453, at: 398, text: Scripted task 2.}
    - {kind: call, member: x7414cd3895, at: 531, id: xbc7ab045ec, tool: patch, action: edit, execution: completed, decision: allowed, agent: kovan, ended: 569, paths: [app.py]}
    - {kind: answer, member: x02c2336453, at: 764, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x02c2336453, at: 780, outcome: succeeded}
    - {kind: answer, member: x7414cd3895, at: 959, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x7414cd3895, at: 970, outcome: succeeded}
    - {kind: result, member: xf9a504567b, at: 1051, child: x7414cd3895, text: 'STATUS: SUCCESS'}
    - {kind: result, member: xf9a504567b, at: 1051, child: x02c2336453, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xf9a504567b, at: 1183, text: Done.}
    - {kind: end, member: xf9a504567b, at: 1196, outcome: succeeded}
