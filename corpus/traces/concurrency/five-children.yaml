about: Five children run together. Recorded from opencode 2.2.5 under the scripted model.
findings:
- too-many-open-children
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: xef37d71374, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x39608eaefd, agent: veyra, state: succeeded, parent: xef37d71374, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xcfa16930ee, agent: veyra, state: succeeded, parent: xef37d71374, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: x7415eaf972, agent: veyra, state: succeeded, parent: xef37d71374, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: x3cbf4d99a5, agent: veyra, state: succeeded, parent: xef37d71374, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: x00e6c18348, agent: veyra, state: succeeded, parent: xef37d71374, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xef37d71374, at: 0}
    - {kind: call, member: xef37d71374, at: 180, id: xc6659d349b, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1204, delegation: {agent: veyra, child: x39608eaefd}}
    - {kind: call, member: xef37d71374, at: 191, id: x7be379250f, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1354, delegation: {agent: veyra, child: xcfa16930ee}}
    - {kind: call, member: xef37d71374, at: 239, id: x6985a86435, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1445, delegation: {agent: veyra, child: x7415eaf972}}
    - {kind: call, member: xef37d71374, at: 255, id: xe9ac533388, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1414, delegation: {agent: veyra, child: x3cbf4d99a5}}
    - {kind: call, member: xef37d71374, at: 356, id: x723d55f736, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1434, delegation: {agent: veyra, child: x00e6c18348}}
    - {kind: prompt, member: x39608eaefd, at: 494, text: Read part 0.}
    - {kind: prompt, member: x00e6c18348, at: 815, text: Read part 4.}
    - {kind: prompt, member: xcfa16930ee, at: 881, text: Read part 1.}
    - {kind: prompt, member: x7415eaf972, at: 919, text: Read part 2.}
    - {kind: prompt, member: x3cbf4d99a5, at: 965, text: Read part 3.}
    - {kind: answer, member: x39608eaefd, at: 1173, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x39608eaefd, at: 1203, outcome: succeeded}
    - {kind: answer, member: xcfa16930ee, at: 1313, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xcfa16930ee, at: 1323, outcome: succeeded}
    - {kind: answer, member: x3cbf4d99a5, at: 1399, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x3cbf4d99a5, at: 1407, outcome: succeeded}
    - {kind: answer, member: x00e6c18348, at: 1415, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x00e6c18348, at: 1428, outcome: succeeded}
    - {kind: answer, member: x7415eaf972, at: 1436, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x7415eaf972, at: 1444, outcome: succeeded}
    - {kind: result, member: xef37d71374, at: 1497, child: x39608eaefd, text: 'STATUS: SUCCESS'}
    - {kind: result, member: xef37d71374, at: 1497, child: xcfa16930ee, text: 'STATUS: SUCCESS'}
    - {kind: result, member: xef37d71374, at: 1497, child: x7415eaf972, text: 'STATUS: SUCCESS'}
    - {kind: result, member: xef37d71374, at: 1497, child: x3cbf4d99a5, text: 'STATUS: SUCCESS'}
    - {kind: result, member: xef37d71374, at: 1497, child: x00e6c18348, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xef37d71374, at: 1945, text: Done.}
    - {kind: end, member: xef37d71374, at: 1959, outcome: succeeded}
