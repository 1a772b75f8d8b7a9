about: The call errors with "No tool output found", Kael gives the task to a second Nox, and then the first succeeds.
findings: [replaced-before-reconciled]
not_run: [models]
events:
  - {by: kael, delegate: nox, name: first, task: Run the tests., execution: failed}
  - {by: kael, delegate: nox, name: second, task: Run the tests.}
  - {by: first, say: "STATUS: SUCCESS"}
  - {by: second, say: "STATUS: SUCCESS"}
  - {by: kael, collect: first}
  - {by: kael, collect: second}
  - {by: kael, say: The tests pass.}
