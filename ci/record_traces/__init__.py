"""The scripts behind the recorded cases of corpus/traces. `python -m ci.record_traces` plays and records them."""

from ci.record_traces import codex, opencode

SCENARIOS = [*opencode.SCENARIOS, *codex.SCENARIOS]
