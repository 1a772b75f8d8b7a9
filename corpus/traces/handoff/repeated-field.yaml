about: STATUS arrives twice.
findings: [result-field-lost]
not_run: [models]
events:
  - {by: kael, command: aegis, task: "Tidy up. EXPECTED_OUTPUT: STATUS"}
  - {by: aegis, say: "AEGIS_SCOPE: ACCEPTEDSTATUS: SUCCESS\nSTATUS: FAILED"}
  - {by: kael, collect: aegis}
  - {by: kael, say: Done.}
