"""Real Codex under the scripted model, and the checks that a pack's declarations give rise to."""
