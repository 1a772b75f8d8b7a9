about: The user enters Aegis. Recorded from opencode 2.2.5 under the scripted model.
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x94be2bfc05, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: xb260e103eb, agent: aegis, state: succeeded, parent: x94be2bfc05, model: gpt-6-luna, effort: max, entry: command}
  events:
    - {kind: prompt, member: xb260e103eb, at: 0, text: "The user entered /maintain. This is the delivered task:\n\nTidy up."}
    - {kind: answer, member: xb260e103eb, at: 238, text: "MAINTENANCE_AUTH: VALID\nAEGIS_SCOPE: ACCEPTED\nSTATUS: SUCCESS"}
    - {kind: end, member: xb260e103eb, at: 244, outcome: succeeded}
    - {kind: result, member: x94be2bfc05, at: 274, child: xb260e103eb, text: "MAINTENANCE_AUTH: VALID\nAEGIS_SCOPE: ACCEPTED\nSTATUS: SUCCESS"}
    - {kind: answer, member: x94be2bfc05, at: 398, text: Done.}
    - {kind: end, member: x94be2bfc05, at: 405, outcome: succeeded}
