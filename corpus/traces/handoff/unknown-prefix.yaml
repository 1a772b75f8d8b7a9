about: STATUS follows straight on text that was not declared. Recorded from opencode 2.2.5 under the scripted model.
findings:
- result-field-lost
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x9a33a7c69a, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: xf05da37068, agent: aegis, state: succeeded, parent: x9a33a7c69a, model: gpt-6-luna, effort: max, entry: command}
  events:
    - {kind: prompt, member: xf05da37068, at: 0, text: "The user entered /maintain. This is the delivered task:\n\nTidy up."}
    - {kind: answer, member: xf05da37068, at: 145, text: 'AEGIS_SCOPE: GRANTEDSTATUS: SUCCESS'}
    - {kind: end, member: xf05da37068, at: 152, outcome: succeeded}
    - {kind: result, member: x9a33a7c69a, at: 161, child: xf05da37068, text: 'AEGIS_SCOPE: GRANTEDSTATUS: SUCCESS'}
    - {kind: answer, member: x9a33a7c69a, at: 417, text: Done.}
    - {kind: end, member: x9a33a7c69a, at: 438, outcome: succeeded}
