"""The driver for real Codex."""
