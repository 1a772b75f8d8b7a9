"""From the options of a run to a pytest session of its own."""
