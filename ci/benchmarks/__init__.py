"""Each module but `measure` times one topic: `measure(work)` yields its rows."""
