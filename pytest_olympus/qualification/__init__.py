"""The part that talks to pytest: selection, the ledger, verdicts, times and reuse."""
