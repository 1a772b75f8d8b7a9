about: The call errors and names no child, so nothing can be confirmed, and Kael says so.
unconfirmed: true
events:
  - {by: kael, delegate: nox, task: Run the tests., execution: unknown}
  - {by: kael, say: COMPLETION_UNCONFIRMED}
