about: The line break is tolerated, but STATUS has no value.
findings: [result-field-lost]
events:
  - {by: kael, command: aegis, task: "Tidy up. EXPECTED_OUTPUT: STATUS"}
  - {by: aegis, say: "AEGIS_SCOPE: ACCEPTEDSTATUS:"}
  - {by: kael, collect: aegis}
  - {by: kael, say: Done.}
