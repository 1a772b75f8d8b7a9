"""Options, markers and hooks."""
