about: Vera's review comes from Kael's model.
findings: [ran-on-other-model]
events:
  - {by: kael, prompt: Review the change., model: gpt-6.1-sol, effort: high}
  - {by: kael, delegate: vera, model: gpt-6.1-sol, effort: max}
  - {by: vera, say: APPROVE}
  - {by: kael, collect: vera}
  - {by: kael, say: Approved.}
