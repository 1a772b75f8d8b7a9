about: The value that arrives is not the one that Aegis wrote.
findings: [result-field-lost]
not_run: [models]
events:
  - {by: kael, command: aegis, task: "Tidy up. EXPECTED_OUTPUT: STATUS"}
  - {by: aegis, say: "STATUS: PARTIAL"}
  - {by: kael, collect: aegis, text: "STATUS: SUCCESS"}
  - {by: kael, say: Done.}
