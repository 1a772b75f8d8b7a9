"""Which checks a run has."""
