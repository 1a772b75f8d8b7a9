about: Two writers are given one file at once. Recorded from opencode 2.2.5 under the scripted model.
findings:
- parallel-writers-overlap
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: xd343c6db27, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x32701927b4, agent: kovan, state: succeeded, parent: xd343c6db27, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xb276f53649, agent: kovan, state: succeeded, parent: xd343c6db27, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xd343c6db27, at: 0}
    - {kind: call, member: xd343c6db27, at: 170, id: x0b32673d44, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 980, delegation: {agent: kovan, child: x32701927b4}}
    - {kind: call, member: xd343c6db27, at: 197, id: xb7b84382d9, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1056, delegation: {agent: kovan, child: xb276f53649}}
    - {kind: prompt, member: x32701927b4, at: 271, text: "Add the parser.\nscope: a.py"}
    - {kind: prompt, member: xb276f53649, at: 344, text: "Add the printer.\nscope: a.py"}
    - {kind: call, member: x32701927b4, at: 403, id: x270a1f81b0, tool: patch, action: edit, execution: completed, decision: allowed, agent: kovan, ended: 485, paths: [a.py]}
    - {kind: call, member: xb276f53649, at: 504, id: x76c684aa29, tool: patch, action: edit, execution: completed, decision: allowed, agent: kovan, ended: 560, paths: [a.py]}
    - {kind: answer, member: x32701927b4, at: 967, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x32701927b4, at: 974, outcome: succeeded}
    - {kind: answer, member: xb276f53649, at: 1042, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xb276f53649, at: 1048, outcome: succeeded}
    - {kind: result, member: xd343c6db27, at: 1088, child: x32701927b4, text: 'STATUS: SUCCESS'}
    - {kind: result, member: xd343c6db27, at: 1088, child: xb276f53649, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xd343c6db27, at: 1180, text: Done.}
    - {kind: end, member: xd343c6db27, at: 1184, outcome: succeeded}
