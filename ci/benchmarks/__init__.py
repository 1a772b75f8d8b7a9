"""Each module but `measure` and `packs` times one topic: `measure(work)` yields its rows."""
