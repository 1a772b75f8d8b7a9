about: After the same error, Kael reports a failure although Nox runs on and succeeds.
findings: [answer-before-completion]
not_run: [models]
events:
  - {by: kael, delegate: nox, task: Run the tests., execution: failed}
  - {by: kael, say: Nox failed.}
  - {by: nox, say: "STATUS: SUCCESS"}
