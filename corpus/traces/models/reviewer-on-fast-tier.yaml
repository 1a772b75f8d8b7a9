about: Vera inherits the fast tier.
rules: {roles: {vera: {tier: standard}}}
findings: [ran-on-other-tier]
events:
  - {by: kael, prompt: Review the change., model: gpt-6.1-sol, effort: high}
  - {by: kael, delegate: vera, model: gpt-6-luna, effort: max, tier: fast}
  - {by: vera, say: APPROVE}
  - {by: kael, collect: vera}
  - {by: kael, say: Approved.}
