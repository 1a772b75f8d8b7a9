"""An `opencode` that answers from the files that are really installed."""
