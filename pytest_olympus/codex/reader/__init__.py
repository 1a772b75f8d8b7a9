"""What a pack declares for Codex, read as Codex 0.177.4 reads it."""
