"""The checks of the `opencode` suite, which need only a pack's declarations. Each yields findings."""
