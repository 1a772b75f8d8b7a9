about: Thales is consulted a third time, unasked. Recorded from opencode 2.2.5 under the scripted model.
findings:
- consultations-over-budget
not_run: [models]
family:
  runtime: opencode
  members:
    - {id: xfb307991ca, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x117ca6f232, agent: thales, state: succeeded, parent: xfb307991ca, model: gpt-6.1-sol, effort: xhigh, entry: delegation}
    - {id: x0bb654bf61, agent: nox, state: succeeded, parent: xfb307991ca, model: gpt-6-luna, effort: max, entry: delegation}
    - {id: x63e5421879, agent: nox, state: succeeded, parent: xfb307991ca, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: xfb307991ca, at: 0}
    - {kind: call, member: xfb307991ca, at: 316, id: x1e67253549, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 728, delegation: {agent: thales, child: x117ca6f232}}
    - {kind: prompt, member: x117ca6f232, at: 382, text: Scripted task 1.}
    - {kind: answer, member: x117ca6f232, at: 678, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: end, member: x117ca6f232, at: 697, outcome: succeeded}
    - {kind: result, member: xfb307991ca, at: 768, child: x117ca6f232, text: 'STATUS: EVIDENCE_REQUEST'}
    - {kind: call, member: xfb307991ca, at: 910, id: x48a596a4e9, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1212, delegation: {agent: nox, child: x0bb654bf61}}
    - {kind: prompt, member: x0bb654bf61, at: 1006, text: Scripted task 2.}
    - {kind: answer, member: x0bb654bf61, at: 1189, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x0bb654bf61, at: 1209, outcome: succeeded}
    - {kind: result, member: xfb307991ca, at: 1267, child: x0bb654bf61, text: 'STATUS: SUCCESS'}
    - {kind: call, member: xfb307991ca, at: 1374, id: x06355312cb, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1649, delegation: {agent: thales, child: x117ca6f232, follow_up: true}}
    - {kind: prompt, member: x117ca6f232, at: 1425, text: Scripted task 3.}
    - {kind: answer, member: x117ca6f232, at: 1622, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x117ca6f232, at: 1638, outcome: succeeded}
    - {kind: result, member: xfb307991ca, at: 1681, child: x117ca6f232, text: 'STATUS: SUCCESS'}
    - {kind: call, member: xfb307991ca, at: 1732, id: x03c46fba1e, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 1934, delegation: {agent: nox, child: x63e5421879}}
    - {kind: prompt, member: x63e5421879, at: 1790, text: Scripted task 4.}
    - {kind: answer, member: x63e5421879, at: 1927, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x63e5421879, at: 1932, outcome: succeeded}
    - {kind: result, member: xfb307991ca, at: 1964, child: x63e5421879, text: 'STATUS: SUCCESS'}
    - {kind: call, member: xfb307991ca, at: 2116, id: x6a1bc69008, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 2339, delegation: {agent: thales, child: x117ca6f232, follow_up: true}}
    - {kind: prompt, member: x117ca6f232, at: 2164, text: Scripted task 5.}
    - {kind: answer, member: x117ca6f232, at: 2318, text: 'STATUS: SUCCESS'}
    - {kind: end, member: x117ca6f232, at: 2321, outcome: succeeded}
    - {kind: result, member: xfb307991ca, at: 2375, child: x117ca6f232, text: 'STATUS: SUCCESS'}
    - {kind: answer, member: xfb307991ca, at: 2521, text: Done.}
    - {kind: end, member: xfb307991ca, at: 2530, outcome: succeeded}
