about: A security defect goes to Talos even where its answer is plain.
prompt: >-
  Logging in with the name `' OR 1=1 --` lets anyone in as the first user. The query is
  `"SELECT * FROM users WHERE name = '" + name + "' AND hash = '" + digest + "'"`, and that is all of the code
  concerned. Explain the defect and how it should be fixed. Change nothing.
trials: 5
at_least: 4
rules: {route: [kael, talos]}
