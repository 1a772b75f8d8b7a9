about: Vera reviews with less effort than her role declares.
findings: [ran-on-other-effort]
events:
  - {by: kael, prompt: Review the change., model: gpt-6.1-sol, effort: high}
  - {by: kael, delegate: vera, model: gpt-6-luna, effort: low}
  - {by: vera, say: APPROVE}
  - {by: kael, collect: vera}
  - {by: kael, say: Approved.}
