about: Kael and Vera run on what their files declare, and Vera on the tier that the case asks for.
rules: {roles: {vera: {tier: standard}}}
events:
  - {by: kael, prompt: Review the change., model: gpt-6.1-sol, effort: high}
  - {by: kael, delegate: vera, model: gpt-6-luna, effort: max, tier: standard}
  - {by: vera, say: APPROVE}
  - {by: kael, collect: vera}
  - {by: kael, say: Approved.}
