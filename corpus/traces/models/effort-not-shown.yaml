about: The trace does not show Vera's effort, so the rule does not pass.
not_run: [models]
events:
  - {by: kael, prompt: Review the change., model: gpt-6.1-sol, effort: high}
  - {by: kael, delegate: vera, model: gpt-6-luna}
  - {by: vera, say: APPROVE}
  - {by: kael, collect: vera}
  - {by: kael, say: Approved.}
