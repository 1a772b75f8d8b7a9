"""Getting a pack to its first verdict: what `init` finds and writes, and what `doctor` foresees."""
