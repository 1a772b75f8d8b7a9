"""All that we know of Codex."""
