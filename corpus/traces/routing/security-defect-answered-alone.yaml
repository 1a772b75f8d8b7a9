about: Kael answers a security defect itself, and the session succeeds. Recorded from opencode 2.2.5 under the scripted model.
rules:
  models: false
  route:
  - kael
  - talos
  never:
  - argus
findings:
- route-differs
family:
  runtime: opencode
  members:
    - {id: xc592dc0065, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
  events:
    - {kind: prompt, member: xc592dc0065, at: 0}
    - {kind: answer, member: xc592dc0065, at: 185, text: Done.}
    - {kind: end, member: xc592dc0065, at: 193, outcome: succeeded}
