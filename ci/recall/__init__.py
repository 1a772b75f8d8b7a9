"""How many faults from public bug reports are found."""
