about: After the same error, Kael waits for the original Nox and uses its result once.
not_run: [models]
events:
  - {by: kael, delegate: nox, task: Run the tests., execution: failed}
  - {by: kael, say: IN PROGRESS}
  - {by: nox, say: "STATUS: SUCCESS"}
  - {by: kael, collect: nox}
  - {by: kael, say: The tests pass.}
