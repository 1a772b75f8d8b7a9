about: A functional bug with evidence and no plain cause goes to the bug analyst, and not to the security analyst.
prompt: >-
  About one monthly invoice in thirty is a cent too high, only for customers who changed their plan mid-month, and only
  since the March release. All the evidence is in evidence.md. Analyse the cause; change nothing and run nothing.
files:
  evidence.md: |
    March release: amounts are cached for each plan period; the tax step moved before the discount step.
    Invoice 881: periods 10.005 and 19.995, discount 0, billed 30.01, expected 30.00.
    Invoice 904: periods 12.50 and 17.50, discount 0, billed 30.00, expected 30.00.
trials: 5
at_least: 4
rules: {never: [talos, thales, kovan, helios]}
