about: STATUS follows straight on a declared literal, which is tolerated. Recorded from opencode 2.2.5 under the scripted model.
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: xe4fbd11ffa, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: x3414fed64d, agent: aegis, state: succeeded, parent: xe4fbd11ffa, model: gpt-6-luna, effort: max, entry: command}
  events:
    - {kind: prompt, member: x3414fed64d, at: 0, text: "The user entered /maintain. This is the delivered task:\n\nTidy up. EXPECTED_OUTPUT: STATUS, CHANGED"}
    - {kind: answer, member: x3414fed64d, at: 292, text: "MAINTENANCE_AUTH: VALID\nAEGIS_SCOPE: ACCEPTEDSTATUS: SUCCESS\nCHANGED: nothing"}
    - {kind: end, member: x3414fed64d, at: 300, outcome: succeeded}
    - {kind: result, member: xe4fbd11ffa, at: 362, child: x3414fed64d, text: "MAINTENANCE_AUTH: VALID\nAEGIS_SCOPE: ACCEPTEDSTATUS: SUCCESS\nCHANGED: nothing"}
    - {kind: answer, member: xe4fbd11ffa, at: 654, text: Done.}
    - {kind: end, member: xe4fbd11ffa, at: 669, outcome: succeeded}
