about: The evidence goes to a second Thales. Recorded from opencode 2.2.5 under the scripted model.
findings:
- follow-up-in-new-session
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x8e385ef962, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x4200ee5de2, agent: thales, state: succeeded, parent: x8e385ef962, model: gpt-6.1-sol, effort: xhigh, entry: delegation}
    - {id: xfff4ff2115, agent: nox, state: succeeded, parent: x8e385ef962, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: xe044ceef81, agent: thales, state: succeeded, parent: x8e385ef962, model: gpt-6.1-sol, effort: xhigh, entry: delegation}
  events:
    - {kind: prompt, member: x8e385ef962, at: 0}
    - {kind: call, member: x8e385ef962, at: 146, id: x8db66aab8d, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 309, delegation: {agent: thales, child: x4200ee5de2}}
    - {kind: prompt, member: x4200ee5de2, at: 202, text: Scripted task 1.}
    - {kind: answer, member: x4200ee5de2, at: 298, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: end, member: x4200ee5de2, at: 307, outcome: succeeded}
    - {kind: result, member: x8e385ef962, at: 329, child: x4200ee5de2, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: call, member: x8e385ef962, at: 398, id: xd7ed34f482, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 654, delegation: {agent: nox, child: xfff4ff2115}}
    - {kind: prompt, member: xfff4ff2115, at: 434, text: Scripted task 2.}
    - {kind: answer, member: xfff4ff2115, at: 640, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xfff4ff2115, at: 642, outcome: succeeded}
    - {kind: result, member: x8e385ef962, at: 701, child: xfff4ff2115, text: 'STATUS: SUCCESS'}
    - {kind: call, member: x8e385ef962, at: 781, id: x657da191c9, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 988, delegation: {agent: thales, child: xe044ceef81}}
    - {kind: prompt, member: xe044ceef81, at: 847, text: Scripted task 3.}
    - {kind: answer, member: xe044ceef81, at: 977, text: 'STATUS: SUCCESS'}
    - {kind: end, member: xe044ceef81, at: 984, outcome: succeeded}
    - {kind: result, member: x8e385ef962, at: 1015, child: xe044ceef81, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: x8e385ef962, at: 1164, text: Done.}
    - {kind: end, member: x8e385ef962, at: 1173, outcome: succeeded}
