about: One result reaches Kael twice. No script can make a runtime do this.
findings: [result-consumed-twice]
not_run: [models]
events:
  - {by: kael, delegate: nox, task: Run the tests.}
  - {by: nox, say: "STATUS: SUCCESS"}
  - {by: kael, collect: nox}
  - {by: kael, collect: nox}
  - {by: kael, say: The tests pass.}
